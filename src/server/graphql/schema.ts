import { type IExecutableSchemaDefinition, makeExecutableSchema } from '@graphql-tools/schema';
import {
  type GraphQLSchema,
  getNullableType,
  isListType,
  isObjectType,
  isScalarType,
} from 'graphql';
import { federation, resolvers, typeDefs } from '../../catalog/index.ts';
import { type Extension, mergeResolvers, mergeTypeDefs } from '../../extensions/index.ts';
import { settleItems } from '../compiler/workarounds.ts';
import { chargeForLongList } from '../limits/long-lists.ts';
import { priceOf } from '../limits/prices.ts';
import { unlessTimedOut } from '../limits/time.ts';
import type { Limits } from '../settings/settings.ts';

/** The catalog and its extensions, as a subgraph of Apollo Federation if `isSubgraph`. */
export function definitionOf(
  extensions: readonly Extension[],
  isSubgraph: boolean,
): IExecutableSchemaDefinition {
  const merged = extensions.length > 0 ? mergeTypeDefs(extensions) : undefined;
  const own = { typeDefs: merged?.text ?? typeDefs, resolvers };
  const parts = [
    own,
    ...(merged ? [{ typeDefs: [], resolvers: mergeResolvers(extensions, merged) }] : []),
    ...(isSubgraph ? [federation(own.typeDefs)] : []),
  ];
  return {
    typeDefs: parts.map((part) => part.typeDefs),
    resolvers: parts.map((part) => part.resolvers),
  } as IExecutableSchemaDefinition;
}

/** The schema and its resolvers, with the limits that act while an operation runs. */
export function createSchema(
  limits: Limits,
  definition: IExecutableSchemaDefinition = { typeDefs, resolvers },
): GraphQLSchema {
  const schema = makeExecutableSchema(definition);
  // A scalar's resolver replaces the description that the schema gave it, even with none.
  for (const scalar of Object.values(schema.getTypeMap()).filter(isScalarType)) {
    if (scalar.astNode) scalar.description ??= scalar.astNode.description?.value;
  }
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    // The introspection types belong to graphql-js, and every schema in the process shares them.
    if (type.name.startsWith('__')) continue;
    for (const field of Object.values(type.getFields())) {
      if (!field.resolve) continue;
      if (type === schema.getMutationType()) field.resolve = unlessTimedOut(field.resolve);
      if (!isListType(getNullableType(field.type))) continue;
      const price = priceOf(schema, type, field);
      field.resolve = settleItems(chargeForLongList(price, field.resolve, limits.cost));
    }
  }
  return schema;
}
