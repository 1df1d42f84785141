/** Adds the extensions' SDL to the catalog's, and refuses what could not work. */
import {
  buildSchema,
  type DefinitionNode,
  type DocumentNode,
  extendSchema,
  type FieldDefinitionNode,
  GraphQLError,
  type GraphQLSchema,
  Kind,
  type ObjectTypeExtensionNode,
  parse,
  print,
  validateSchema,
} from 'graphql';
import { typeDefs as ours } from '../catalog/index.ts';
import type { Extension } from './api.ts';

const DIRECTIVES = `
"What the field itself counts against \`MAX_COST\`, in units of one scalar field."
directive @cost(weight: Int!) on FIELD_DEFINITION

"How many items a list is taken to have. Any further ones are charged as they are read."
directive @listSize(assumedSize: Int!) on FIELD_DEFINITION

"Lets a caller without a JWT call this mutation."
directive @public on FIELD_DEFINITION
`;

const ROOTS = ['Query', 'Mutation', 'Subscription'];

export interface TypeDefs {
  /** The whole schema, as SDL. */
  readonly text: string;
  readonly schema: GraphQLSchema;
  /** The catalog's alone. */
  readonly base: GraphQLSchema;
}

export function mergeTypeDefs(extensions: readonly Extension[]): TypeDefs {
  const base = buildSchema(`${ours}${DIRECTIVES}`);
  const written = extensions.flatMap((each, at) => parseTypeDefs(each, at).definitions);
  const definitions = withSubscriptions(written.map(asExtension), base);
  for (const node of definitions) {
    const isInput = node.kind === Kind.INPUT_OBJECT_TYPE_EXTENSION;
    const isEnum = node.kind === Kind.ENUM_TYPE_EXTENSION && node.name.value !== 'UserErrorCode';
    if ((isInput || isEnum) && base.getType(node.name.value)) {
      throw new Error(
        `An extension cannot extend ${node.name.value}: shopgraph would ignore that.`,
      );
    }
  }
  const document: DocumentNode = { kind: Kind.DOCUMENT, definitions };
  try {
    const schema = extendSchema(base, document);
    const [fault] = validateSchema(schema);
    if (fault) throw fault;
    return { text: `${ours}${DIRECTIVES}\n${print(document)}\n`, schema, base };
  } catch (cause) {
    const reasons = (cause as Error).message.replaceAll(/\n+/g, ' ');
    throw new Error(`The extensions' typeDefs do not fit the schema. ${reasons}`, { cause });
  }
}

function parseTypeDefs({ typeDefs }: Extension, at: number): DocumentNode {
  try {
    return typeof typeDefs === 'string' ? parse(typeDefs) : typeDefs;
  } catch (cause) {
    if (!(cause instanceof GraphQLError)) throw cause;
    const line = cause.locations?.[0]?.line;
    throw new Error(`extensions[${at}].typeDefs, line ${line}: ${cause.message}`, { cause });
  }
}

/** `type Query` means `extend type Query`, as it does to graphql-tools. */
function asExtension(node: DefinitionNode): DefinitionNode {
  const isRoot = node.kind === Kind.OBJECT_TYPE_DEFINITION && ROOTS.includes(node.name.value);
  return isRoot ? { ...node, kind: Kind.OBJECT_TYPE_EXTENSION } : node;
}

/** A subscription is run as the query of the same name, so every new query is given one. */
function withSubscriptions(definitions: DefinitionNode[], base: GraphQLSchema): DefinitionNode[] {
  const extendsRoot = (node: DefinitionNode, root: string): node is ObjectTypeExtensionNode =>
    node.kind === Kind.OBJECT_TYPE_EXTENSION && node.name.value === root;
  const fieldsOf = (root: string): FieldDefinitionNode[] =>
    definitions.flatMap((node) => (extendsRoot(node, root) && node.fields) || []);

  const queries = fieldsOf('Query');
  const names = queries.map(({ name }) => name.value);
  const odd = fieldsOf('Subscription').find(({ name }) => !names.includes(name.value));
  if (odd) {
    throw new Error(
      `Subscription.${odd.name.value} must be a field of Query: each of those can be subscribed to.`,
    );
  }
  const rest = definitions.filter((node) => !extendsRoot(node, 'Subscription'));
  // A clash is reported once, for `Query`.
  const taken = base.getSubscriptionType()?.getFields() ?? {};
  const fields = queries.filter(({ name }) => !taken[name.value]);
  const name = { kind: Kind.NAME, value: 'Subscription' } as const;
  return fields.length > 0 ? [...rest, { kind: Kind.OBJECT_TYPE_EXTENSION, name, fields }] : rest;
}
