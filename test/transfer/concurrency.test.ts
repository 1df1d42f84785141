import { PassThrough } from 'node:stream';
import { expect, it } from 'vitest';
import { importFile } from '../../src/transfer/index.ts';
import { createShop, type Instance, updateShop } from '../support/catalog.ts';
import { openTestCatalog, rows } from './importing.ts';
import { streamOf } from './reading.ts';

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Starts an import that stops with its rows merged and not yet committed. */
function importHeldBeforeCommit(
  { database, catalog }: Instance,
  file: string,
  signal?: AbortSignal,
) {
  const [reached, released] = [gate(), gate()];
  const writeAll: typeof catalog.writeAll = (session, work) =>
    catalog.writeAll(session, async () => {
      const result = await work();
      reached.open();
      await released.opened;
      return result;
    });
  const done = importFile({ database, catalog: { ...catalog, writeAll } }, streamOf(file), {
    signal,
  });
  return { done, reached: reached.opened, release: released.open };
}

it('lets servers read and write meanwhile, and shows on all of them when it ends', async () => {
  const catalog = await openTestCatalog();
  await catalog.import('id,name\nA,Ada\nB,Bo');
  const server = await catalog.fleet.start();
  const read = () =>
    server.data(`{
      shop(id: 1) { name } added: shop(id: 3) { name } shopByExternalId(externalId: "C") { name }
      shops { totalCount } shopTypes { name }
    }`);

  const held = importHeldBeforeCommit(
    catalog.instance,
    'id,name,type\nA,Ada II,Bar\nB,Bo,\nC,Cy,Bar',
  );
  await held.reached;
  expect((await updateShop(server, 2, { sold: 9 })).shop).toMatchObject({ sold: 9 });
  expect((await createShop(server, { name: 'Di' })).userErrors).toEqual([]);
  expect(await read()).toEqual({
    shop: { name: 'Ada' },
    added: null,
    shopByExternalId: null,
    shops: { totalCount: 3 },
    shopTypes: [],
  });

  held.release();
  await held.done;
  expect(await read()).toEqual({
    shop: { name: 'Ada II' },
    added: { name: 'Cy' },
    shopByExternalId: { name: 'Cy' },
    shops: { totalCount: 4 },
    shopTypes: [{ name: 'Bar' }],
  });
  expect((await catalog.shops('sold'))[1]).toEqual({ sold: 9 });
});

it('makes a second import wait for the first, so that nothing is doubled or lost', async () => {
  const catalog = await openTestCatalog();
  const first = importHeldBeforeCommit(catalog.instance, 'name,sold\nAda,1\nBo,2');
  await first.reached;
  const waiting = gate();
  const second = catalog.import('name,score\nBo,3\nCy,4', {
    onProgress: (step) => step === 'waiting' && waiting.open(),
  });
  await Promise.race([waiting.opened, second]);
  first.release();

  await first.done;
  expect((await second).shops).toEqual({ added: 1, changed: 1, unchanged: 0 });
  expect(await catalog.shops('name, sold, score')).toEqual([
    { name: 'Ada', sold: 1, score: null },
    { name: 'Bo', sold: 2, score: '3.0' },
    { name: 'Cy', sold: 0, score: '4.0' },
  ]);
});

it('merges again if a writer takes one of its external ids first', async () => {
  const catalog = await openTestCatalog();
  await catalog.import('id,name\nA,Ada');
  const { instance, fleet } = catalog;
  const summary = await instance.database.session(async ({ connection }) => {
    await connection.query(
      "START TRANSACTION; INSERT INTO shops (external_id, name, sold) VALUES ('B', 'b', 7)",
    );
    const importing = catalog.import('id,name\nA,Ada\nB,Bo');
    const inserts = `SELECT 1 FROM information_schema.processlist
      WHERE db = DATABASE() AND info LIKE 'INSERT INTO shops%'`;
    await expect.poll(() => fleet.sql(inserts)).toHaveLength(1);
    await connection.query('COMMIT');
    return importing;
  });
  expect(summary.shops).toEqual({ added: 0, changed: 1, unchanged: 1 });
  expect((await catalog.shops('name, sold'))[1]).toEqual({ name: 'Bo', sold: 7 });
});

it.each(['stopped', 'cut off'])(
  'changes nothing if it is %s halfway through the merge',
  async (fault) => {
    const catalog = await openTestCatalog();
    await catalog.import('id,name\n1,Ada');
    const controller = new AbortController();
    const importing = catalog.import(`id,name,type\n${rows(2_500, (n) => `${n},Shop ${n},Bar`)}`, {
      signal: controller.signal,
      onProgress(step, done) {
        if (step !== 'merging' || done === 0) return;
        if (fault === 'stopped') controller.abort(new Error('Stopped.'));
        else catalog.fleet.mysql.dropConnections();
      },
    });
    await expect(importing).rejects.toThrow(
      fault === 'stopped'
        ? 'Stopped. The catalog is unchanged.'
        : /^MySQL: .* The catalog is unchanged/,
    );
    expect(await catalog.shops()).toEqual([{ name: 'Ada' }]);
    expect(await catalog.count('shop_types')).toBe(0);
  },
);

it('finishes if it is stopped once the commit is due', async () => {
  const catalog = await openTestCatalog();
  const controller = new AbortController();
  const held = importHeldBeforeCommit(catalog.instance, 'name\nAda', controller.signal);
  await held.reached;
  controller.abort(new Error('Stopped.'));
  held.release();
  expect((await held.done).shops.added).toBe(1);
  expect(await catalog.count()).toBe(1);
});

it('stops while it waits for more input', async () => {
  const catalog = await openTestCatalog();
  const controller = new AbortController();
  const input = new PassThrough();
  input.write(`name\n${rows(30_000, (n) => `Shop ${n}`)}`);
  const importing = importFile(catalog.instance, input, {
    signal: controller.signal,
    onMapping: () => controller.abort(new Error('Stopped.')),
  });
  await expect(importing).rejects.toThrow('Stopped.');
  expect(await catalog.count()).toBe(0);
});
