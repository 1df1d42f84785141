import type { GraphQLFieldResolver } from 'graphql';

/**
 * When an item of a list rejects, graphql-jit appends its null to the list instead of putting it in
 * place. It does handle an item that resolves to an error, which graphql-js treats as a rejection.
 */
export function settleItems<Context>(
  resolve: GraphQLFieldResolver<unknown, Context>,
): GraphQLFieldResolver<unknown, Context> {
  return (source, args, context, info) => {
    const list = resolve(source, args, context, info);
    return list instanceof Promise ? list.then(settle) : settle(list);
  };
}

function settle(list: unknown): unknown {
  if (!Array.isArray(list) || !list.some((item) => item instanceof Promise)) return list;
  return list.map((item) => (item instanceof Promise ? item.catch((error) => error) : item));
}
