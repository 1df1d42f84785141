import type { Point } from '../../src/catalog/values/geography.ts';
import { send } from '../load/client.ts';
import { body, type Trace } from '../load/trace.ts';
import { Random, zipf } from '../support/random.ts';
import type { Target } from '../support/report.ts';
import { baselineFleets, checkAnswers, fleet, race, urlFor, warm } from './http.ts';
import { MAX_PER_SECOND, WARM_UPS, withWrites } from './mixed.ts';
import type { Browsing } from './pages.ts';
import { create, FIELDS, PAGE_SELECTION, someIds, update } from './requests.ts';
import { SHOPS, type Workload } from './workload.ts';

/** Visitors look at these shops, search around them, and search for their names. */
const VISITED_SHOPS = 1_000;
const IDS_AT_ONCE = 250;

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
  return {
    // Text searches need no warming: the first writes would undo it.
    pages: [...shops.map(shopPage), ...shops.map(nearby)],
    read(random): string {
      const shop = draw(random);
      const share = random.fraction();
      if (share < 0.6) return shopPage(shop);
      return share < 0.9 ? nearby(shop) : body(SEARCH, { text: shop.name });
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
    const [own, other] = [await rig.stores(SHOPS), await rig.stores(SHOPS)];
    const ours = fleet('shopgraph', own, await rig.shopgraph(own, 2));
    const uncached = fleet('no cache', other, await rig.servers('uncached', other, 2));
    const baselines = await baselineFleets(rig, 2);
    const fleets = [ours, ...baselines, uncached];
    const requests = await visit(urlFor(ours));
    for (const one of [ours, ...baselines]) await warm(one, requests.pages);
    // Another commit may rank a text search differently, so a baseline is held to its pages alone.
    if (baselines.length > 0) await checkAnswers([ours, ...baselines], requests.pages);
    await checkAnswers([ours, uncached], withWrites(requests, -1, 300, 10));

    const trace = (round: number): Trace =>
      withWrites(requests, round, MAX_PER_SECOND * options.seconds);
    const comparison = await race(fleets, { trace, repeats: false, warmUps: WARM_UPS }, options);
    comparison.print('request');
    return baselines.map((baseline) => comparison.speedTarget('visits', ours, baseline, 1));
  },
};
