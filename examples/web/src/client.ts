import { ApolloClient, HttpLink, InMemoryCache } from '@apollo/client';
import { relayStylePagination } from '@apollo/client/utilities';
import { recordAnswers } from './answers.ts';

export const GRAPHQL_URL: string =
  import.meta.env.VITE_GRAPHQL_URL ?? 'http://127.0.0.1:4000/graphql';

export const client = new ApolloClient({
  // Over GET, the browser keeps each answer and asks only whether it has changed.
  link: recordAnswers.concat(new HttpLink({ uri: GRAPHQL_URL, useGETForQueries: true })),
  cache: new InMemoryCache({
    typePolicies: {
      Query: {
        fields: {
          shops: relayStylePagination(['filter', 'orderBy']),
          nearbyShops: relayStylePagination(['center', 'radiusMeters', 'filter', 'orderBy']),
        },
      },
    },
  }),
  defaultOptions: {
    // Each view asks the server once, and then follows what mutations write to Apollo's cache.
    watchQuery: { fetchPolicy: 'network-only', nextFetchPolicy: 'cache-first' },
  },
});
