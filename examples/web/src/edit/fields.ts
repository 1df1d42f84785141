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

export function isNumeric(field: Field): boolean {
  return field === 'avgPrice' || field === 'score';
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
