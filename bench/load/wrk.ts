import { execa } from 'execa';
import { packagePath } from '../../src/package-root.ts';
import { ADMIN_TOKEN } from '../support/rig.ts';
import { CONNECTIONS, type LoadTool, MUTATION_START, TIMEOUT_SECONDS } from './trace.ts';

/** Its percentiles make up for the requests that a stalled connection did not send. */
export const wrk: LoadTool = async (lanes, seconds, { encoding, divertWrite } = {}) => {
  const running = execa('wrk', [
    `--threads=${lanes.length}`,
    `--connections=${CONNECTIONS}`,
    `--duration=${seconds}s`,
    `--timeout=${TIMEOUT_SECONDS}s`,
    ...(encoding ? [`--header=Accept-Encoding: ${encoding}`] : []),
    `--script=${packagePath('bench/load/wrk.lua')}`,
    lanes[0]?.url as string,
    '--',
    ADMIN_TOKEN,
    MUTATION_START,
    divertWrite ? 'print' : 'send',
    ...lanes.flatMap(({ url, file }) => [new URL(url).port, file]),
  ]);
  let last = '';
  for await (last of running) if (last.startsWith(MUTATION_START)) divertWrite?.(last);
  return JSON.parse(last);
};
