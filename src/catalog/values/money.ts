/** Amounts of money are decimal strings, or whole cents. They are never fractions in a float. */

const AMOUNT = /^0*(\d{1,10})(?:\.(\d{1,2})0*)?$/;

export function isMoney(text: string): boolean {
  return AMOUNT.test(text);
}

/** The form that MySQL and responses use: `"080.5"` becomes `"80.50"`. */
export function toMoney(text: string): string {
  const [, whole, fraction = ''] = AMOUNT.exec(text) ?? [];
  if (whole === undefined) throw new RangeError(`Not an amount of money: ${text}`);
  return `${whole}.${fraction.padEnd(2, '0')}`;
}

export function toCents(text: string): number {
  return Number(toMoney(text).replace('.', ''));
}
