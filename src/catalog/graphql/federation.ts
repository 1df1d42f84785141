/**
 * What makes the catalog an Apollo Federation 2 subgraph: the directives that composition reads,
 * and the two fields that a router calls. `@apollo/subgraph` would add the same, but it depends on
 * a package under the Elastic licence.
 */
import { type ConstDirectiveNode, Kind, parse, print, visit } from 'graphql';
import type { ShopType } from '../shop-types/model.ts';
import { readShopType } from '../shop-types/reads.ts';
import type { Shop } from '../shops/model.ts';
import type { Awaitable } from '../store/reader.ts';
import { parseId } from '../values/ids.ts';
import type { Voucher } from '../vouchers/model.ts';
import { readVoucher } from '../vouchers/resolvers.ts';
import type { CatalogContext } from './context.ts';
import { badInput } from './errors.ts';

type Entity = Shop | ShopType | Voucher;
type ReadEntity = (context: CatalogContext, id: number) => Awaitable<Entity | null>;

const ENTITIES = new Map<unknown, ReadEntity>([
  ['Shop', ({ store, reader }, id) => reader.get(store.caches.shops, id)],
  ['ShopType', readShopType],
  ['Voucher', readVoucher],
]);
const ENTITY_NAMES = [...ENTITIES.keys()];

/** Types with such usual names that another subgraph may define them too. */
const SHAREABLE = new Set(['PageInfo', 'Point', 'Attribute', 'UserError', 'DeletePayload']);

/** 2.4 is the first version with subscriptions. */
const LINK =
  'extend schema @link(url: "https://specs.apollo.dev/federation/v2.4", import: ["@key", "@shareable"])';

const ROUTER_FIELDS = `
  scalar _Any
  union _Entity = ${ENTITY_NAMES.join(' | ')}
  type _Service { sdl: String! }
  extend type Query {
    _entities(representations: [_Any!]!): [_Entity]!
    _service: _Service!
  }
`;

const KEY: ConstDirectiveNode = {
  kind: Kind.DIRECTIVE,
  name: { kind: Kind.NAME, value: 'key' },
  arguments: [
    {
      kind: Kind.ARGUMENT,
      name: { kind: Kind.NAME, value: 'fields' },
      value: { kind: Kind.STRING, value: 'id' },
    },
  ],
};
const SHARED: ConstDirectiveNode = {
  kind: Kind.DIRECTIVE,
  name: { kind: Kind.NAME, value: 'shareable' },
};

/** The types and resolvers to serve beside those of `typeDefs`. */
export function federation(typeDefs: string): {
  typeDefs: string;
  resolvers: Record<string, object>;
} {
  const service = { sdl: subgraphSdl(typeDefs) };
  const resolvers = {
    Query: { _service: () => service, _entities: readEntities },
    _Entity: { __resolveType: typeOf },
  };
  return { typeDefs: ROUTER_FIELDS, resolvers };
}

function subgraphSdl(typeDefs: string): string {
  const marked = visit(parse(typeDefs), {
    ObjectTypeDefinition(node) {
      const name = node.name.value;
      const directive = ENTITIES.has(name) ? KEY : SHAREABLE.has(name) && SHARED;
      return directive ? { ...node, directives: [...(node.directives ?? []), directive] } : node;
    },
  });
  return `${LINK}\n\n${print(marked)}\n`;
}

/** Each entity is read and may fail alone. The reader batches those that miss. */
function readEntities(
  _: unknown,
  { representations }: { representations: readonly unknown[] },
  context: CatalogContext,
): unknown[] {
  return representations.map(parseRepresentation).map(({ read, id }) => {
    try {
      return id === undefined ? null : read(context, id);
    } catch (error) {
      // GraphQL reports an item that is an error at that item's path.
      return error;
    }
  });
}

function parseRepresentation(given: unknown, index: number): { read: ReadEntity; id?: number } {
  const { __typename, id } = given as Record<string, unknown>;
  const read = ENTITIES.get(__typename);
  if (read && (typeof id === 'string' || Number.isInteger(id))) {
    return { read, id: parseId(String(id)) };
  }
  throw badInput(
    `representations[${index}] must have an id, and one of ${ENTITY_NAMES.join(', ')} as its __typename.`,
  );
}

/** A cached value has no `__typename`, and a copy with one would lose the JSON that is kept for it. */
function typeOf(entity: Entity): string {
  if ('shopId' in entity) return 'Voucher';
  return 'typeId' in entity ? 'Shop' : 'ShopType';
}
