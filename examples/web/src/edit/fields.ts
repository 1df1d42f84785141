/** The fields that can be edited, and how what is typed becomes a value. */
import type { EditableShopFragment } from '../generated/graphql.ts';
import { graphql } from '../generated/index.ts';

graphql(`
  fragment EditableShop on Shop {
    id version name area address openHours phone website avgPrice score
  }
`);

export type Editable = EditableShopFragment;
export type Field = Exclude<keyof Editable, 'id' | 'version' | '__typename'>;

export const LABELS: Record<Field, string> = {
  name: 'Name',
  area: 'Area',
  address: 'Address',
  openHours: 'Opening hours',
  phone: 'Phone',
  website: 'Website',
  avgPrice: 'Average price',
  score: 'Score',
};

export const FIELDS = Object.keys(LABELS) as Field[];

/** The fields that take a number, and what to say of anything else. */
export const NUMBER_HINTS: Partial<Record<Field, string>> = {
  avgPrice: 'Write a price of 0 or more, such as 12.50 or 12,50, with no mark between thousands.',
  score: 'Write a score from 0 to 5, such as 4.5.',
};

export function isNumeric(field: Field): boolean {
  return field in NUMBER_HINTS;
}

/** An `input` would join the lines of its value. */
export function isMultiline(field: Field, shop: Editable): boolean {
  return field === 'address' || field === 'openHours' || /[\r\n]/.test(String(shop[field]));
}

/** The value as the API gives it. Null empties the field, and undefined is not a number. */
export function parse(field: Field, typed: string): string | number | null | undefined {
  const text = typed.trim();
  if (text === '') return field === 'name' ? '' : null;
  if (!isNumeric(field)) return text;
  // A comma is a decimal mark too. `1,250` could mean two things, and is refused.
  const digits = text.normalize('NFKC').replace(',', '.');
  if (!/^(\d{1,10}\.?|\d{0,10}\.\d\d?)$/.test(digits)) return undefined;
  return field === 'score' ? Number(digits) : Number(digits).toFixed(2);
}
