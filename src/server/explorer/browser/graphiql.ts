import type { GraphiQLProps } from 'graphiql';
import type { ComponentType } from 'react';
import { EXAMPLE_QUERY } from './example-query.ts';
import { explainLostSocket } from './fetcher.ts';
import { SOCKET_URL } from './socket-url.ts';
import { forgetHeaders, storageWithoutHeaders } from './storage.ts';

// The page loads these three as their makers bundled them.
declare const React: typeof import('react');
declare const ReactDOM: typeof import('react-dom/client');
declare const GraphiQL: ComponentType<GraphiQLProps> & {
  createFetcher(options: object): GraphiQLProps['fetcher'];
};

const fetcher = GraphiQL.createFetcher({
  url: 'graphql',
  subscriptionUrl: SOCKET_URL,
  enableIncrementalDelivery: false,
});

forgetHeaders();
ReactDOM.createRoot(document.querySelector('#explorer') as HTMLElement).render(
  React.createElement(GraphiQL, {
    fetcher: explainLostSocket(fetcher),
    defaultQuery: EXAMPLE_QUERY,
    storage: storageWithoutHeaders,
    shouldPersistHeaders: false,
  }),
);
