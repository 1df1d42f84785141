/** Makes up queries from the schema itself, so that a new field is covered with no change here. */

import fc from 'fast-check';
import {
  doTypesOverlap,
  type GraphQLCompositeType,
  type GraphQLField,
  type GraphQLInputObjectType,
  type GraphQLInputType,
  type GraphQLObjectType,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isCompositeType,
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isRequiredArgument,
  isUnionType,
} from 'graphql';

export type Random = ReturnType<typeof seeded>;

export function seeded(seed: number) {
  const stream = fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat()))), { seed, numRuns: 1 });
  const below = (limit: number): number => stream[0]?.next().value % limit;
  return {
    chance: (share: number) => below(1_000) < share * 1_000,
    pick: <T>(choices: readonly T[]) => choices[below(choices.length)] as T,
    some: <T>(max: number, make: () => T) => Array.from({ length: 1 + below(max) }, make),
  };
}

export interface RandomOperation {
  query: string;
  operationName: string | undefined;
  /** New values for its variables, a few of them bad or missing. */
  variables(): Record<string, unknown>;
}

const SCALARS: Record<string, unknown[]> = {
  ID: ['1', '2', '3', '4', 5, '007', '999', 'abc'],
  Int: [1, 2, 3, 2, 3, 0, 101],
  Float: [0, 1, 4.5, 30.25, 91],
  String: ['', 'a', 'e', '店', '"$x`\\\n'],
  Boolean: [true, false],
  Decimal: ['80.00', 150, 19.5],
};
const BAD_VALUES = [null, undefined, undefined, [], {}, [[1]], { unknown: 1 }, 'x', 1.5, true];
/** Names that mean something to JavaScript, since graphql-jit writes them into code. */
const ALIASES = ['a', 'b', 'constructor', 'then', 'length', 'toJSON', 'class', '__proto__'];

export function randomOperation(schema: GraphQLSchema, random: Random): RandomOperation {
  const { chance, pick, some } = random;

  const declared: { name: string; type: GraphQLInputType; text: string }[] = [];
  const fragments: { name: string; type: GraphQLCompositeType; text: string }[] = [];
  let aliases = 0;

  function value(type: GraphQLInputType): unknown {
    const inner = getNullableType(type);
    if (isListType(inner))
      return chance(0.1) ? value(inner.ofType) : some(3, () => value(inner.ofType));
    if (isEnumType(inner)) return pick(inner.getValues()).name;
    if (!isInputObjectType(inner)) return pick(SCALARS[String(inner)] ?? []);
    return Object.fromEntries(givenFields(inner).map(({ name, type }) => [name, value(type)]));
  }

  function givenFields(type: GraphQLInputObjectType) {
    return Object.values(type.getFields()).filter(
      (field) => isNonNullType(field.type) || chance(0.2),
    );
  }

  function variable(type: GraphQLInputType): string {
    const name = `v${declared.length}`;
    const text = chance(0.3)
      ? `${pick([type, getNullableType(type)])} = ${literal(type, 0)}`
      : `${type}`;
    declared.push({ name, type, text });
    return `$${name}`;
  }

  function literal(type: GraphQLInputType, variableShare = 0.35): string {
    if (chance(variableShare)) return variable(type);
    const inner = getNullableType(type);
    const nested = (type: GraphQLInputType) => literal(type, variableShare);
    if (isListType(inner)) return `[${some(3, () => nested(inner.ofType))}]`;
    if (isInputObjectType(inner)) {
      return `{${givenFields(inner).map(({ name, type }) => `${name}: ${nested(type)}`)}}`;
    }
    return isEnumType(inner) ? String(value(inner)) : JSON.stringify(value(inner));
  }

  function directives(): string {
    const condition = schema.getDirective('skip')?.args[0]?.type as GraphQLInputType;
    return ['skip', 'include']
      .filter(() => chance(0.08))
      .map((name) => ` @${name}(if: ${literal(condition, 0.6)})`)
      .join('');
  }

  function field({ name, args, type }: GraphQLField<unknown, unknown>, depth: number): string {
    const given = args
      .filter(
        (arg) =>
          isRequiredArgument(arg) ||
          arg.name === 'first' ||
          chance(arg.name === 'after' ? 0.03 : 0.3),
      )
      .map((arg) => `${arg.name}: ${literal(arg.type)}`);
    // Fields without arguments mostly keep their names, so that they merge.
    const odd = chance(0.03) ? `${pick(ALIASES)}: ` : '';
    const alias = odd || (args.length > 0 && chance(0.8) ? `f${aliases++}: ` : '');
    const result = getNamedType(type);
    const selection = isCompositeType(result) ? selectionSet(result, depth + 1) : '';
    return `${alias}${name}${given.length > 0 ? `(${given})` : ''}${directives()} ${selection}`;
  }

  function spread(type: GraphQLCompositeType, depth: number): string {
    const earlier = fragments.filter((fragment) => fragment.type === type);
    if (earlier.length > 0 && chance(0.6)) return `...${pick(earlier).name}${directives()}`;
    const text = selectionSet(type, depth + 1);
    const name = `F${fragments.length}`;
    fragments.push({ name, type, text });
    return `...${name}${directives()}`;
  }

  function selectionSet(type: GraphQLCompositeType, depth: number): string {
    const fields = Object.values(isUnionType(type) ? {} : type.getFields()).filter(
      // What `cacheEntry` says changes with every read.
      ({ name, type }) =>
        name !== 'cacheEntry' && (depth < 4 || !isCompositeType(getNamedType(type))),
    );
    const nested = fields.filter(({ type }) => isCompositeType(getNamedType(type)));
    const overlapping = Object.values(schema.getTypeMap())
      .filter(isCompositeType)
      .filter((other) => other !== type && doTypesOverlap(schema, type, other));
    const selections = some(depth === 0 ? 2 : 4, () => {
      if (overlapping.length > 0 && depth < 4 && chance(isUnionType(type) ? 0.8 : 0.3)) {
        const other = pick(overlapping);
        if (chance(0.3)) return spread(other, depth);
        return `... on ${other}${directives()} ${selectionSet(other, depth + 1)}`;
      }
      if (fields.length === 0 || chance(0.05)) return `__typename${directives()}`;
      if (depth < 4 && chance(0.15)) return spread(type, depth);
      if (depth < 4 && chance(0.07)) return `...${directives()} ${selectionSet(type, depth + 1)}`;
      return field(pick(nested.length > 0 && chance(0.15) ? nested : fields), depth);
    });
    return `{ ${selections.join(' ')} }`;
  }

  const body = selectionSet(schema.getQueryType() as GraphQLObjectType, 0);
  const head =
    declared.length > 0 ? `(${declared.map(({ name, text }) => `$${name}: ${text}`)})` : '';
  const several = chance(0.25);
  return {
    query: [
      `query Main${head} ${body}`,
      ...(several ? ['query Other { shop(id: 1) { name sold } }'] : []),
      ...fragments.map(({ name, type, text }) => `fragment ${name} on ${type} ${text}`),
    ].join('\n'),
    operationName: pick(
      several ? ['Main', 'Main', 'Main', 'Other', 'None', undefined] : ['Main', undefined],
    ),
    variables: () =>
      Object.fromEntries(
        declared.map(({ name, type }) => [name, chance(0.04) ? pick(BAD_VALUES) : value(type)]),
      ),
  };
}
