import { execa } from 'execa';
import { packagePath } from '../../src/package-root.ts';
import { ADMIN_TOKEN } from '../support/rig.ts';
import { CONNECTIONS, type LoadTool, MUTATION_START, TIMEOUT_SECONDS } from './trace.ts';

/** Its percentiles make up for the requests that a stalled connection did not send. */
export const wrk: LoadTool = async (lanes, seconds, encoding) => {
  const { stdout } = await execa('wrk', [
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
    ...lanes.flatMap(({ url, file }) => [new URL(url).port, file]),
  ]);
  return JSON.parse(stdout.slice(stdout.lastIndexOf('\n') + 1));
};
