import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, makeVar } from '@apollo/client';
import { GraphQLWsLink } from '@apollo/client/link/subscriptions';
import { createClient } from 'graphql-ws';

export const GRAPHQL_URL: string =
  import.meta.env.VITE_GRAPHQL_URL ?? 'http://127.0.0.1:4000/graphql';

const PING_MS = 10_000;

export const connectionVar = makeVar<'connecting' | 'open' | 'lost'>('connecting');

let pongTimer: number | undefined;

/** It never gives up, and starts every subscription again once it has reconnected. */
const socket = createClient({
  url: new URL(GRAPHQL_URL, location.href).href.replace(/^http/, 'ws'),
  lazy: false,
  retryAttempts: Number.POSITIVE_INFINITY,
  shouldRetry: () => true,
  retryWait: (retries) =>
    new Promise((resolve) => setTimeout(resolve, Math.min(retries + 1, 8) * 500 * Math.random())),
  keepAlive: PING_MS,
  on: {
    connected: () => connectionVar('open'),
    closed() {
      clearTimeout(pongTimer);
      connectionVar('lost');
    },
    // A network that has gone closes nothing, so the page would look live for minutes.
    ping(received) {
      if (!received) pongTimer = window.setTimeout(() => socket.terminate(), PING_MS);
    },
    pong: () => clearTimeout(pongTimer),
  },
});

export const client = new ApolloClient({
  link: ApolloLink.split(
    ({ operationType }) => operationType === 'subscription',
    new GraphQLWsLink(socket),
    new HttpLink({ uri: GRAPHQL_URL, useGETForQueries: true }),
  ),
  cache: new InMemoryCache(),
  // A subscription that joined an equal one would miss its first result.
  queryDeduplication: false,
});
