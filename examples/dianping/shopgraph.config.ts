import { defineConfig } from 'shopgraph';
import * as favourites from './favourites.ts';
import * as flashSales from './flash-sales.ts';
import * as reviews from './reviews.ts';

export default defineConfig({
  extensions: [reviews, favourites, flashSales].map(({ typeDefs, resolvers }) => ({
    typeDefs,
    resolvers,
    migrations: './migrations',
    pure: true,
  })),
});
