import { describe, expect, it } from 'vitest';
import { LOGS } from '../../chaos/deployment.ts';
import { runChaos } from '../../chaos/run.ts';
import { summarise } from '../../chaos/summary.ts';
import { cliPath } from '../support/cli.ts';

describe.concurrent('a short chaos run', { timeout: 400_000 }, () => {
  it.each(LOGS)('finds the promise kept with the %s log, under each fault once', async (log) => {
    const report = await runChaos({ log, seed: 1, cli: await cliPath() });

    expect(summarise(report)).toContain('The promise held.');
    expect(Object.keys(report.faults)).toHaveLength(log === 'mysql' ? 15 : 9);
    if (log === 'mysql') {
      expect(Object.keys(report.load.readers.byKind)).toEqual(
        expect.arrayContaining(['vouchers', 'types', 'searches', 'facets']),
      );
    }
    expect(report.unacknowledgedCommits).toBeGreaterThan(0);
    expect(report.undoneCommits > 0).toBe(log === 'mysql');
    expect(Object.keys(report.load.readers.byTier).sort()).toEqual(
      log === 'mysql' ? ['live', 'lru', 'memo', 'mysql', 'redis'] : ['lru', 'redis', 'source'],
    );
  });

  it('finds the promise kept by a service on cachePool, through a failover', async () => {
    const report = await runChaos({ log: 'mysql', pool: true, seed: 1, only: /lacks commits/ });

    expect(summarise(report)).toContain('The promise held.');
    expect(Object.keys(report.load.readers.byTier)).toContain('lru');
  });

  it('finds stale reads when writers skip the barrier', async () => {
    const report = await runChaos({
      log: 'redis',
      seed: 1,
      only: /link to Redis|delay/,
      without: 'barrier',
    });

    expect(report.wrongReads.length).toBeGreaterThan(0);
    expect(summarise(report)).toMatch(/The run failed:\n- At [\d.]+ s on instance \d, /);
  });
});
