import type { GraphiQLProps } from 'graphiql';

type Fetcher = GraphiQLProps['fetcher'];

const LOST = 'The connection to the server was lost. Run the subscription again once it is back.';

/** A WebSocket that fails gives an `Event` with no message, which GraphiQL would print as it is. */
export function explainLostSocket(fetcher: Fetcher): Fetcher {
  return async (...request) => {
    const answer = await fetcher(...request);
    if (!(Symbol.asyncIterator in answer)) return answer;
    const results = answer[Symbol.asyncIterator]();
    // Not a generator, whose `return` would wait for the next result before it unsubscribed.
    const explained: typeof results = {
      next: () =>
        results.next().catch((error) => {
          throw error instanceof Event ? { message: LOST } : error;
        }),
      return: results.return?.bind(results),
    };
    return { [Symbol.asyncIterator]: () => explained } as typeof answer;
  };
}
