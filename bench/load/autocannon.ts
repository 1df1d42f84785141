import { readFile } from 'node:fs/promises';
import start from 'autocannon';
import { percentile } from '../support/statistics.ts';
import { headersFor, isFailure } from './client.ts';
import { CONNECTIONS, type LoadTool, MUTATION_START, TIMEOUT_SECONDS } from './trace.ts';

/** It is slower than the fastest servers, whose rates it then understates. */
export const autocannon: LoadTool = async (lanes, duration, { encoding, divertWrite } = {}) => {
  const traces = await Promise.all(lanes.map(({ file }) => readFile(file, 'utf8')));
  // Its own histogram is in whole milliseconds, and knows of one lane.
  const latenciesMs: number[] = [];
  let failures = 0;
  let laps = 0;

  const runs = lanes.map(({ url }, lane) => {
    const bodies = traces[lane]?.split('\n') ?? [];
    let next = 0;
    function setupRequest(request: object): object {
      if (next === bodies.length) {
        next = 0;
        laps++;
      }
      const body = bodies[next++] as string;
      if (divertWrite && body.startsWith(MUTATION_START)) {
        divertWrite(body);
        return setupRequest(request);
      }
      return { ...request, headers: headersFor(body, encoding), body };
    }
    function onResponse(status: number, text: string): void {
      if (isFailure(status, text)) failures++;
    }
    return start({
      url: `${url}/graphql`,
      method: 'POST',
      connections: CONNECTIONS / lanes.length,
      duration,
      timeout: TIMEOUT_SECONDS,
      requests: [{ setupRequest, onResponse }],
    }).on('response', (_client, _status, _bytes, ms) => latenciesMs.push(ms));
  });

  const results = await Promise.all(runs);
  return {
    count: latenciesMs.length,
    seconds: Math.max(...results.map((result) => result.duration)),
    p50Ms: percentile(latenciesMs, 0.5),
    p99Ms: percentile(latenciesMs, 0.99),
    failures: results.reduce((sum, { errors }) => sum + errors, failures),
    laps,
  };
};
