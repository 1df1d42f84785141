/** Checks the extensions' resolvers against the schema, and wraps each in what all of them need. */
import {
  defaultFieldResolver,
  GraphQLError,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLNamedType,
  getNamedType,
  getNullableType,
  isCompositeType,
  isEnumType,
  isListType,
  isObjectType,
  isScalarType,
} from 'graphql';
import { badInput, resolvers as ours, rethrowForClient } from '../catalog/index.ts';
import { classify } from '../db/index.ts';
import type { Extension } from './api.ts';
import type { ResolverContext } from './context.ts';
import type { TypeDefs } from './type-defs.ts';

type Resolve = GraphQLFieldResolver<unknown, ResolverContext>;
type Members = Record<string, unknown>;

export function mergeResolvers(
  extensions: readonly Extension[],
  typeDefs: TypeDefs,
): Record<string, object> {
  const { schema, base } = typeDefs;
  const merged: Record<string, Members> = {};
  for (const { resolvers = {}, pure = false } of extensions) {
    for (const [name, members = {}] of Object.entries(resolvers)) {
      const type = schema.getType(name);
      if (!type) throw new Error(`There are resolvers for ${name}, but no such type.`);
      if (isScalarType(type) && (merged[name] || base.getType(name))) throw clash(name);
      merged[name] ??= isScalarType(type) ? (members as Members) : {};
      if (isScalarType(type)) continue;
      for (const [key, given] of Object.entries(members)) {
        if (key in merged[name] || hasMember(base.getType(name), key))
          throw clash(`${name}.${key}`);
        merged[name][key] = checked(type, key, given, pure);
      }
    }
  }

  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    for (const { name, type: result } of Object.values(type.getFields())) {
      const isResolved = merged[type.name]?.[name] || hasMember(base.getType(type.name), name);
      if (isResolved || type === schema.getSubscriptionType()) continue;
      if (type === schema.getQueryType() || type === schema.getMutationType()) {
        throw new Error(`${type.name}.${name} has no resolver.`);
      }
      // The compiler would take the property as it is, though it may be a promise or a long list.
      if (isListType(getNullableType(result)) || isCompositeType(getNamedType(result))) {
        merged[type.name] = { ...merged[type.name], [name]: guarded(defaultFieldResolver, true) };
      }
    }
  }
  return { ...merged, PageInfo: { ...merged.PageInfo, ...plainCursors() } };
}

function clash(name: string): Error {
  return new Error(`There is a resolver for ${name}, which has one already.`);
}

function hasMember(type: GraphQLNamedType | undefined, key: string): boolean {
  if (isEnumType(type)) return type.getValue(key) !== undefined;
  return isObjectType(type) && key in type.getFields();
}

function checked(type: GraphQLNamedType, key: string, given: unknown, pure: boolean): unknown {
  const name = `${type.name}.${key}`;
  if (key === '__resolveType' || key === '__isTypeOf') return given;
  if (!hasMember(type, key)) throw new Error(`There is a resolver for ${name}, but no such field.`);
  if (!isObjectType(type)) return given;
  if (type.name === 'Subscription') {
    throw new Error(`${name} needs no resolver: it runs Query.${key} again when that changes.`);
  }
  const resolve: unknown = typeof given === 'function' ? given : Object(given).resolve;
  if (typeof resolve !== 'function') throw new Error(`The resolver of ${name} is not a function.`);
  const field = type.getFields()[key] as GraphQLField<unknown, unknown>;
  const safe = guarded(resolve as Resolve, pure);
  return type.name === 'Mutation' ? asMutation(safe, field) : safe;
}

function guarded(resolve: Resolve, pure: boolean): Resolve {
  return (parent, args, context, info) => {
    if (!pure) context.run.isMemoisable = false;
    // It would cost nothing, and Drizzle takes a negative limit for none.
    const size = args.first ?? args.last ?? args.limit;
    if (size < 0) throw badInput(`The size of a page cannot be negative, but is ${size}.`);
    const result = resolve(parent, args, context, info);
    // Drizzle's queries have `then`, but are no promises.
    const isPending = typeof (result as PromiseLike<unknown> | undefined)?.then === 'function';
    return isPending ? Promise.resolve(result).catch(rethrow) : result;
  };
}

/** An outage or overload is told to the client as the catalog's are. All else loses its SQL. */
function rethrow(error: unknown): never {
  return rethrowForClient(classify(error));
}

function asMutation(resolve: Resolve, { astNode }: GraphQLField<unknown, unknown>): Resolve {
  const isPublic = astNode?.directives?.some(({ name }) => name.value === 'public');
  return async (parent, args, context, info) => {
    // Without a good token, `requireToken` throws the reason.
    if (!isPublic && !context.viewer && context.requireToken()) {
      const message = 'This needs the JWT of a user, which has a "sub".';
      throw new GraphQLError(message, { extensions: { code: 'UNAUTHENTICATED' } });
    }
    try {
      return await resolve(parent, args, context, info);
    } finally {
      await context.deriveWritten();
    }
  };
}

/** The catalog works its cursors out from its own pages. An extension's `PageInfo` just has them. */
function plainCursors(): Members {
  const resolvers = Object.entries(ours.PageInfo as Record<string, Resolve>).map(([name, own]) => {
    const resolve: Resolve = (page, ...rest) =>
      ('order' in Object(page) ? own : defaultFieldResolver)(page, ...rest);
    return [name, resolve];
  });
  return Object.fromEntries(resolvers);
}
