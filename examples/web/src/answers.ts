/** Notes where each of the server's answers came from, for the page to show. */
import { ApolloLink, makeVar } from '@apollo/client';
import { tap } from 'rxjs';

export interface Answer {
  serial: number;
  operation: string;
  /** `memo`, `lru`, `redis` or `mysql`. */
  tier: string;
  /** The server could not reach MySQL, so a write may have replaced what it said. */
  stale: boolean;
  durationMs: number;
}

const RECENT_ANSWERS = 7;

export const recentAnswers = makeVar<Answer[]>([]);
export const latestAnswers = makeVar<Record<string, Answer>>({});

export const recordAnswers = new ApolloLink((operation, forward) => {
  const startedMs = performance.now();
  return forward(operation).pipe(
    tap((result) => {
      const response: Response = operation.getContext().response;
      const tier = response.headers.get('cache-status')?.match(/detail=(\w+)/)?.[1];
      if (!tier) return;
      const answer: Answer = {
        serial: (recentAnswers()[0]?.serial ?? 0) + 1,
        operation: operation.operationName ?? '',
        tier,
        stale: result.extensions?.stale === true,
        durationMs: performance.now() - startedMs,
      };
      recentAnswers([answer, ...recentAnswers()].slice(0, RECENT_ANSWERS));
      latestAnswers({ ...latestAnswers(), [answer.operation]: answer });
    }),
  );
});
