/** Checks the values that a writer gives for a shop, and converts them, by each field's kind. */
import type { Column } from 'drizzle-orm';
import { type Attribute, maxLengthOf, shops, shopTags } from '../../db/index.ts';
import type { UpdateShopInput, UserError } from '../generated/graphql.ts';
import { timeZoneRule } from '../hours/time-zones.ts';
import { pointRules } from '../values/geography.ts';
import { parseId } from '../values/ids.ts';
import { checkInput, convert, notFound } from '../values/input.ts';
import { toMoney } from '../values/money.ts';
import {
  between,
  count,
  listOf,
  money,
  nonBlankText,
  type Rule,
  text,
  webAddress,
} from '../values/rules.ts';
import {
  type Kind,
  SHOP_FIELDS,
  type ShopField,
  type ShopValues,
  shopFields,
  type ValueOfKind,
} from './fields.ts';
import { columnsOf } from './model.ts';

const MAX_IMAGES = 50;
const MAX_URL_LENGTH = 2_048;
export const MAX_TAGS = 50;
const MAX_ATTRIBUTES = 100;
const MAX_KEY_LENGTH = 100;
const MAX_VALUE_LENGTH = 1_000;
/** A score that a client computed in floating point may be this far from a whole tenth. */
const FLOAT_ERROR = 1e-9;

const scoreRange = between(0, 5);

const images = listOf(MAX_IMAGES, nonBlankText(MAX_URL_LENGTH));
const tags = listOf(MAX_TAGS, nonBlankText(maxLengthOf(shopTags.tag)));

const attributeKey = nonBlankText(MAX_KEY_LENGTH);
const attributeValue = text(MAX_VALUE_LENGTH);
const attributeList = listOf<Attribute>(MAX_ATTRIBUTES, ({ key, value }) => {
  const [inKey, inValue] = [attributeKey(key), attributeValue(value)];
  return inKey ? `has a key that ${inKey}` : inValue && `has a value that ${inValue}`;
});

const attributes: Rule<readonly Attribute[]> = (list) => {
  const problem = attributeList(list);
  if (problem) return problem;
  const keys = list.map(({ key }) => key);
  const repeat = keys.findIndex((key, index) => keys.indexOf(key) < index);
  return repeat === -1 ? undefined : `item ${repeat + 1} has the key of an earlier item`;
};

const score: Rule<number> = (value) =>
  scoreRange(value) ??
  (Math.abs(value * 10 - Math.round(value * 10)) > FLOAT_ERROR
    ? `must have at most one decimal place, but is ${value}`
    : undefined);

interface KindOfInput<Input, Value> {
  /** Without one, any value is accepted. */
  rule?(column: Column): Rule<Input>;
  /** Gives a checked value as MySQL would give it back, so that the two can be compared. */
  toValue?(input: Input): Value | undefined;
}

/** GraphQL gives ids as strings. Adding 0 turns -0 into 0. */
const KINDS: {
  [K in Kind]: KindOfInput<K extends 'id' ? string : ValueOfKind[K], ValueOfKind[K]>;
} = {
  text: { rule: (column) => text(maxLengthOf(column)) },
  nonBlankText: { rule: (column) => nonBlankText(maxLengthOf(column)) },
  id: { toValue: parseId },
  images: { rule: () => images },
  point: {
    toValue: ({ latitude, longitude }) => ({ latitude: latitude + 0, longitude: longitude + 0 }),
  },
  money: { rule: () => money, toValue: toMoney },
  count: { rule: () => count },
  score: { rule: () => score, toValue: (value) => Math.round(value * 10) / 10 + 0 },
  flag: {},
  url: { rule: (column) => webAddress(maxLengthOf(column)) },
  tags: { rule: () => tags, toValue: (list) => [...new Set(list)] },
  attributes: {
    rule: () => attributes,
    // GraphQL's input objects have no prototype, so they would not equal the stored ones.
    toValue: (list) => list.map(({ key, value }) => ({ key, value })),
  },
  timeZone: { rule: () => timeZoneRule },
};

const kindOf = (field: ShopField): KindOfInput<unknown, unknown> =>
  KINDS[shopFields[field].kind] as KindOfInput<unknown, unknown>;

const firstColumnOf = (field: ShopField): Column => shops[columnsOf(field)[0] as 'id'];

type FieldRules = { readonly [F in ShopField]: Rule<NonNullable<UpdateShopInput[F]>> };

/** A rule for each field, and for each half of a location. Imports apply them too. */
export const shopRules = {
  ...(Object.fromEntries(
    SHOP_FIELDS.map((field) => [
      field,
      kindOf(field).rule?.(firstColumnOf(field)) ?? (() => undefined),
    ]),
  ) as FieldRules),
  ...pointRules,
};

const NOT_NULL = SHOP_FIELDS.filter((field) => firstColumnOf(field).notNull);

export const NO_SUCH_TYPE = notFound('shop type', 'input', 'typeId');

/** Null for a field that cannot be null is an error in an update, and the default in a new shop. */
export function checkShopInput(input: UpdateShopInput, action: 'create' | 'update'): UserError[] {
  const { location, typeId } = input;
  return [
    ...checkInput(input, shopRules, action === 'update' ? NOT_NULL : []),
    ...(location ? checkInput(location, pointRules, [], ['input', 'location']) : []),
    ...(typeof typeId === 'string' && parseId(typeId) === undefined ? [NO_SUCH_TYPE] : []),
  ];
}

/** The values of an input that has been checked. A field that is to be left alone is undefined. */
export function toShopValues(input: UpdateShopInput): Partial<ShopValues> {
  return Object.fromEntries(
    SHOP_FIELDS.map((field) => {
      const { toValue } = kindOf(field);
      const value = toValue ? convert(input[field], toValue) : input[field];
      return [field, value === null && NOT_NULL.includes(field) ? undefined : value];
    }),
  );
}
