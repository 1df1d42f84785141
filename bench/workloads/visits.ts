import type { Point } from '../../src/catalog/values/geography.ts';
import { send } from '../load/client.ts';
import { AS_BROWSERS_DO, body, type Trace } from '../load/trace.ts';
import type { Program } from '../support/build.ts';
import { Random, zipf } from '../support/random.ts';
import type { Target } from '../support/report.ts';
import {
  baselineFleets,
  checkAnswers,
  type Fleet,
  fleet,
  race,
  sqlWritten,
  urlFor,
  warm,
} from './http.ts';
import { MAX_PER_SECOND, WARM_UPS, withWrites } from './mixed.ts';
import type { Browsing } from './pages.ts';
import { create, FIELDS, PAGE_SELECTION, someIds, update } from './requests.ts';
import { SHOPS, type Workload } from './workload.ts';

/** Visitors look at these shops, search around them, and search for their names. */
const VISITED_SHOPS = 1_000;
const IDS_AT_ONCE = 250;
const MAX_SQL_READS = 100;

interface Visited {
  readonly id: string;
  readonly name: string;
  readonly sold: number;
  readonly type: { readonly id: string };
  readonly location: Point;
}

const DETAILS = `query ($ids: [ID!]!) {
  shopsByIds(ids: $ids) { id name sold type { id } location { latitude longitude } }
}`;
const SHOP_PAGE = `query ($id: ID!) { shop(id: $id) { ${FIELDS} type { id name } vouchers { id title price value } } }`;
const NEARBY = `query ($center: PointInput!) { nearbyShops(center: $center, radiusMeters: 1000) ${PAGE_SELECTION} }`;
const SEARCH = `query ($text: String!) { searchShops(text: $text) ${PAGE_SELECTION} }`;

async function visit(url: string): Promise<Browsing> {
  const shops: Visited[] = [];
  for (const ids = someIds(new Random(1), VISITED_SHOPS, SHOPS); ids.length > 0; ) {
    const request = body(DETAILS, { ids: ids.splice(0, IDS_AT_ONCE) });
    shops.push(...(await send<{ shopsByIds: Visited[] }>(url, request)).data.shopsByIds);
  }
  const draw = zipf(shops);
  const shopPage = ({ id }: Visited): string => body(SHOP_PAGE, { id });
  const nearby = ({ location }: Visited): string => body(NEARBY, { center: location });
  const search = ({ name }: Visited): string => body(SEARCH, { text: name });
  return {
    pages: [shopPage, nearby, search].flatMap((request) => shops.map(request)),
    read(random): string {
      const shop = draw(random);
      const share = random.fraction();
      if (share < 0.6) return shopPage(shop);
      return share < 0.9 ? nearby(shop) : search(shop);
    },
    write(random): string {
      const { id, sold, type, location: near } = draw(random);
      const location = { ...near, latitude: near.latitude + random.between(1, 1e4) / 1e6 };
      return random.pick([
        update(id, { sold: sold + random.between(1, 100) }),
        update(id, { openHours: `${random.between(5, 11)}:00-22:${random.between(10, 59)}` }),
        update(id, { location }),
        create({ name: `New shop ${random.between(1, 1e6)}`, typeId: type.id, location }),
      ]);
    },
  };
}

export const visits: Workload = {
  title: 'Zipf reads of shop pages, nearby searches and text searches, two instances, 1% writes',

  async run(rig, options): Promise<Target[]> {
    const inBrowsers = (one: Fleet): Fleet => ({ ...one, encoding: AS_BROWSERS_DO });
    async function start(name: string, program: Program, args: string[] = []): Promise<Fleet> {
      const stores = await rig.stores(SHOPS);
      return inBrowsers(fleet(name, stores, await rig.servers(program, stores, 2, { args })));
    }
    const ours = await start('shopgraph', 'cli', ['serve']);
    const inSql = inBrowsers(await sqlWritten(rig, 2));
    const baselines = (await baselineFleets(rig, 2)).map(inBrowsers);
    const mercurius = await start('Mercurius with `mercurius-cache`', 'mercurius-cache', [
      'searches',
    ]);
    const uncached = await start('no cache', 'uncached');
    const cached = [ours, inSql, ...baselines, mercurius];
    const requests = await visit(urlFor(ours));
    for (const one of cached) await warm(one, requests.pages);
    // Another commit may rank a text search differently, so a baseline is held to the rest.
    await checkAnswers([ours, ...baselines], requests.pages.slice(0, 2 * VISITED_SHOPS));
    await checkAnswers([ours, mercurius, uncached], withWrites(requests, -1, 300, 10));

    const trace = (round: number): Trace =>
      withWrites(requests, round, MAX_PER_SECOND * options.seconds);
    const traffic = { trace, repeats: false, warmUps: WARM_UPS };
    const comparison = await race([...cached, uncached], traffic, options);
    comparison.print('request');
    options.chart(
      'Shop pages, nearby and text searches, with 1% writes',
      comparison.rates([ours, mercurius]),
    );
    return [
      ...baselines.map((baseline) => comparison.speedTarget('visits', ours, baseline, 1)),
      comparison.speedTarget('visits', ours, mercurius, 2),
      comparison.speedTarget('visits', inSql, ours, 0.8),
      comparison.sqlReadsTarget('visits', ours, MAX_SQL_READS),
    ];
  },
};
