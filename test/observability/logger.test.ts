import { stripVTControlCharacters } from 'node:util';
import { Redis } from 'ioredis';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createLogger, createRepeatLog } from '../../src/server/monitoring/logging/index.ts';
import { redisUrl } from '../support/servers.ts';

function capture(isTTY = false) {
  const lines: string[] = [];
  const logger = createLogger({
    level: 'info',
    output: { isTTY, write: (line) => lines.push(line) },
  });
  return { logger, lines };
}

it('writes JSON, one line an event', () => {
  const { logger, lines } = capture();
  logger.info({ reqId: 'r1' }, 'Hello');
  logger.debug('Left out');

  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { level: 'info', time: expect.stringMatching(/^\d{4}-.*Z$/), reqId: 'r1', msg: 'Hello' },
  ]);
});

it("writes for people at a terminal, where a user's text cannot start a line or move the cursor", () => {
  const { logger, lines } = capture(true);
  logger.info({ key: 'a\nb\u001b[2J' }, 'LRU hit');

  expect(stripVTControlCharacters(lines.join(''))).toMatch(
    /^\[\d\d:\d\d:\d\d\.\d{3}\] INFO: LRU hit \{"key":"a\\nb\\u001b\[2J"\}\n$/,
  );
});

it("leaves out the password that a driver's error carries, and keeps the cause", async () => {
  const redis = new Redis(redisUrl());
  onTestFinished(() => redis.disconnect());
  const cause = await redis.auth('open-sesame').catch((error) => error);
  expect(JSON.stringify(cause)).toContain('open-sesame');

  const { logger, lines } = capture();
  logger.warn({ err: cause }, 'Refused');
  logger.warn({ err: new Error('No Redis', { cause }) }, 'Refused');

  expect(lines.join('')).not.toContain('open-sesame');
  expect(JSON.parse(lines[1]).err.cause.message).toContain('WRONGPASS');
});

it('logs a repeated failure once a minute, with a count of the rest', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const { logger, lines } = capture();
  const warn = createRepeatLog(logger);

  for (let i = 0; i < 100; i++) warn({}, 'Failed');
  warn({}, 'Something else');
  vi.advanceTimersByTime(60_000);
  warn({}, 'Failed');

  expect(lines.map((line) => JSON.parse(line)).map(({ msg, repeats }) => [msg, repeats])).toEqual([
    ['Failed', undefined],
    ['Something else', undefined],
    ['Failed', 99],
  ]);
});
