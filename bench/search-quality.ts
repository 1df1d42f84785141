/**
 * How often a search puts the shop that is meant among its first three. Each file is imported into
 * a catalog of its own, and names drawn from it are typed in each of the ways in `typing.ts`.
 *
 *     npm run bench:search -- FILE... [--names 20] [--seed 1] [--cases FILE] [--misses]
 *
 * `--cases` adds queries of your own, as JSON Lines of `{ file, query, expectedName }`.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ApolloServer } from '@apollo/server';
import { createConnection } from 'mysql2/promise';
import { ADMIN, type CatalogContext, resolvers, typeDefs } from '../src/catalog/index.ts';
import { migrate, openDatabase, shops } from '../src/db/index.ts';
import { startMysql, startRedis } from '../src/local-stack/index.ts';
import { openServices, readSettings, type Services } from '../src/server/index.ts';
import { importFile } from '../src/transfer/index.ts';
import { Random } from './support/random.ts';
import { scratchDirectory } from './support/scratch.ts';
import { TYPINGS } from './support/typing.ts';

const { values: flags, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    names: { type: 'string', default: '20' },
    seed: { type: 'string', default: '1' },
    cases: { type: 'string' },
    misses: { type: 'boolean', default: false },
  },
});

interface Case {
  readonly kind: string;
  readonly query: string;
  /** Any shop of this name will do, since the query cannot tell the branches of a chain apart. */
  readonly expectedName: string;
}

async function openCatalogOf(file: string, name: string): Promise<Services> {
  await admin.query('CREATE DATABASE ??', [name]);
  const settings = readSettings({
    DATABASE_URL: new URL(`/${name}`, mysql.url).href,
    REDIS_URL: redis.url,
    CACHE_PREFIX: `${name}:`,
    SOLE_WRITER: 'true',
  });
  const database = openDatabase(settings.database);
  await migrate(database).finally(() => database.close());
  const services = await openServices(settings, { member: true });
  const rejects = join(await scratchDirectory(), 'rejects');
  const summary = await importFile(services, file, { skipInvalid: true, rejects });
  console.log(
    `${file}: ${summary.shops.added} shops, ${summary.skipped.count} bad records skipped`,
  );
  return services;
}

async function generatedCases({ database }: Services): Promise<Case[]> {
  const rows = await database.read((db) =>
    db.select({ name: shops.name }).from(shops).orderBy(shops.id),
  );
  const names = [...new Set(rows.map(({ name }) => name))];
  const random = new Random(Number(flags.seed));
  return Object.entries(TYPINGS).flatMap(([kind, typing]) =>
    names
      .map((name) => ({ kind, query: typing(name, random), expectedName: name }))
      .filter((typed): typed is Case => typed.query !== undefined)
      .map((typed) => ({ typed, lot: random.fraction() }))
      .sort((a, b) => a.lot - b.lot)
      .slice(0, Number(flags.names))
      .map(({ typed }) => typed),
  );
}

function givenCases(file: string): Case[] {
  if (!flags.cases) return [];
  return readFileSync(flags.cases, 'utf8')
    .trim()
    .split('\n')
    .map((line) => ({ kind: 'given', ...JSON.parse(line) }))
    .filter((given) => file.endsWith(given.file));
}

async function firstThree({ cache, catalog }: Services, text: string): Promise<string[]> {
  const query = 'query ($text: String!) { searchShops(text: $text, first: 3) { nodes { name } } }';
  const { body } = await apollo.executeOperation<{ searchShops: { nodes: { name: string }[] } }>(
    { query, variables: { text } },
    { contextValue: catalog.context(cache.scope(), () => ADMIN) },
  );
  const found = body.kind === 'single' && body.singleResult.data?.searchShops;
  if (!found) throw new Error(`The search for "${text}" failed: ${JSON.stringify(body)}`);
  return found.nodes.map(({ name }) => name);
}

const results: { readonly kind: string; readonly place: number }[] = [];

function printRow(label: string, isCounted: (kind: string) => boolean): void {
  const places = results.filter(({ kind }) => isCounted(kind)).map(({ place }) => place);
  const upTo = (last: number): string => {
    const count = places.filter((place) => place >= 1 && place <= last).length;
    return `${count} (${((100 * count) / places.length).toFixed(1)}%)`;
  };
  if (places.length > 0) console.log(`| ${label} | ${places.length} | ${upTo(1)} | ${upTo(3)} |`);
}

const [mysql, redis] = await Promise.all([startMysql({ durable: false }), startRedis()]);
const admin = await createConnection(mysql.url);
const apollo = new ApolloServer<CatalogContext>({ typeDefs, resolvers });
await apollo.start();
try {
  for (const [index, file] of files.entries()) {
    const services = await openCatalogOf(file, `quality_${index}`);
    const cases = [...(await generatedCases(services)), ...givenCases(file)];
    for (const { kind, query, expectedName } of cases) {
      const found = await firstThree(services, query);
      const place = found.indexOf(expectedName) + 1;
      results.push({ kind, place });
      if (flags.misses && place === 0) console.log(JSON.stringify({ query, expectedName, found }));
    }
    await services.close();
  }
  console.log('| typed as | queries | first | in the first three |\n| --- | ---: | ---: | ---: |');
  for (const typing of Object.keys(TYPINGS)) printRow(typing, (kind) => kind === typing);
  printRow('all of these', (kind) => kind in TYPINGS);
  printRow('given in `--cases`', (kind) => kind === 'given');
} finally {
  await Promise.all([apollo.stop(), admin.end()]);
  await Promise.all([mysql.stop(), redis.stop()]);
}
