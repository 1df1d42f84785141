/** The external id that a record is stored under, and another that it may be stored under already. */
import type { ShopValues } from '../records.ts';

/** Each pattern's group is the id's number. */
const WHOLE_NUMBER = /^(\d+)(?:[.,]00?)?$/;
const OSM_ELEMENT = /^(?:node|way|relation)\/(\d+)$/;

export function idsOf(
  written: string,
  prefix = '',
): Pick<ShopValues, 'otherId'> & { externalId: string } {
  // Spreadsheets and scripts write 7 as 7.0.
  const number = WHOLE_NUMBER.exec(written)?.[1];
  const externalId = prefix + (number ?? written);
  if (number) {
    return { externalId, otherId: prefix + (number === written ? `${number}.0` : written) };
  }
  const element = OSM_ELEMENT.exec(written)?.[1];
  return element ? { externalId, otherId: prefix + element } : { externalId };
}
