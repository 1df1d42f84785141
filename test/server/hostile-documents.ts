const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join(' ');

const doubling = (levels: number, leaf: string) =>
  `${times(levels, (i) => `fragment F${i} on Query { ...F${i + 1} ...F${i + 1} }`)}
   fragment F${levels} on Query { ${leaf} }`;

const throughTypes = (levels: number, first: number | string) =>
  `${`shops(first: ${first}) { nodes { type { `.repeat(levels)} id ${'} } }'.repeat(levels)}`;

interface Hostile {
  query: string;
  variables?: object;
  /** The limit that refuses it, and the figure that the refusal gives. */
  limit: string;
  actual?: number;
}

/** Each fits in a body of the default size, unless that is its point. */
export const hostile: Record<string, Hostile> = {
  'a body of 5 MB': { query: `{ ${'a '.repeat(2_500_000)} }`, limit: 'MAX_BODY_BYTES' },
  'nesting 20,000 deep': {
    query: `${'{a'.repeat(20_000)}${'}'.repeat(20_000)}`,
    limit: 'MAX_TOKENS',
    actual: 60_000,
  },
  'nesting 900 deep': {
    query: `${'{a'.repeat(900)}${'}'.repeat(900)}`,
    limit: 'MAX_DEPTH',
    actual: 900,
  },
  'lists opened 2,900 deep': {
    query: `{ shop(id: ${'['.repeat(2_900)}`,
    limit: 'MAX_DEPTH',
    actual: 2_901,
  },
  'depth through fragments': {
    query: `{ shop(id: 1) { ...F0 } } fragment F50 on Shop { id }
      ${times(50, (i) => `fragment F${i} on Shop { vouchers { shop { ...F${i + 1} } } }`)}`,
    limit: 'MAX_DEPTH',
    actual: 102,
  },
  '5,000 aliases': {
    query: `{ ${times(5_000, (i) => `a${i}: __typename`)} }`,
    limit: 'MAX_TOKENS',
    actual: 15_002,
  },
  '900 aliases': {
    query: `{ ${times(900, (i) => `a${i}: __typename`)} }`,
    limit: 'MAX_ALIASES',
    actual: 900,
  },
  'a field 30,000 times': {
    query: `{ shop(id: 1) { ${'id '.repeat(30_000)} } }`,
    limit: 'MAX_TOKENS',
  },
  'a field 1,900 times': {
    query: `{ shop(id: 1) { ${'id '.repeat(1_900)} } }`,
    limit: 'MAX_MERGE_COST',
    actual: (1_900 * 1_899) / 2,
  },
  'a field with long arguments 40 times': {
    query: `{ ${`shopsByIds(ids: [${'1 '.repeat(60)}]) { id }`.repeat(40)} }`,
    limit: 'MAX_MERGE_COST',
  },
  'a field 150 times within 25 inline fragments': {
    query: `{ ${'... { '.repeat(25)} ${'__typename '.repeat(150)} ${'}'.repeat(25)} }`,
    limit: 'MAX_MERGE_COST',
  },
  'repeats in a fragment that nothing uses': {
    query: `{ __typename } fragment F on Shop { ${'id '.repeat(1_900)} }`,
    limit: 'MAX_MERGE_COST',
  },
  'fragments that double': {
    query: `{ ...F0 } ${doubling(40, '__typename')}`,
    limit: 'MAX_FIELDS',
    actual: 2 ** 40,
  },
  'fragments that double an unknown one': {
    query: `{ ...F0 } ${doubling(250, '...Unknown')}`,
    limit: 'MAX_FIELDS',
  },
  '40,000 lines': { query: `${'\n'.repeat(40_000)}{ a }`, limit: 'MAX_TOKENS', actual: 40_001 },
  'fan-out through types': { query: `{ ${throughTypes(5, 100)} }`, limit: 'MAX_COST' },
  'fan-out by a variable': {
    query: `query ($n: Int!) { ${throughTypes(5, '$n')} }`,
    variables: { n: 100 },
    limit: 'MAX_COST',
  },
  'fan-out beside a negative page': {
    query: `{ a: ${throughTypes(5, 100)} b: ${throughTypes(5, -100)} }`,
    limit: 'MAX_COST',
  },
  'one list of ids under 100 aliases': {
    query: `query ($ids: [ID!]!) { ${times(100, (i) => `a${i}: shopsByIds(ids: $ids) { id name }`)} }`,
    variables: { ids: Array.from({ length: 250 }, (_, i) => i + 1) },
    limit: 'MAX_COST',
    actual: 100 * (25 + 250 * 3),
  },
  'a bad argument under 95 aliases in 250 shops': {
    query: `{ shopsByIds(ids: [${'1 '.repeat(250)}]) {
      ${times(95, (i) => `a${i}: distanceMeters(from: { latitude: 91, longitude: 0 })`)} } }`,
    limit: 'MAX_COST',
  },
  '100 searches': {
    query: `{ ${times(100, (i) => `a${i}: shops(filter: { name: "${i}" }) { nodes { id } }`)} }`,
    limit: 'MAX_COST',
  },
  'the schema under 100 aliases': {
    query: `{ ${times(100, (i) => `a${i}: __schema { types { fields { type { fields { name } } } } }`)} }`,
    limit: 'MAX_COST',
  },
};

export const cyclicFragments = `{ ...F0 } ${doubling(40, '...F0')}`;
