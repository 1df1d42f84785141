/** Puts together the fields of a record that depend on each other, or says what is wrong with them. */
import { shopRules } from '../../catalog/index.ts';
import type { Noter } from '../notes.ts';
import type { Point, ShopValues } from '../records.ts';
import { addressOf } from './address.ts';
import { checkHours } from './hours.ts';
import type { Target } from './mapping.ts';
import { withoutDecimals } from './text.ts';

/** What the columns say, before the parts of an address and of a location are put together. */
export interface Draft extends ShopValues {
  street?: string | null;
  houseNumber?: string | null;
  country?: string | null;
  location?: Point | null;
  closed?: 'for good' | 'for a while' | null;
}

interface Context {
  readonly isExport: boolean;
  readonly idPrefix: string;
  readonly note: Noter;
  refuse(target: Target, reason: string): void;
}

export function complete(draft: Draft, context: Context): void {
  const { isExport, idPrefix, note, refuse } = context;
  if (!draft.name) refuse('name', 'is empty, but a shop needs a name');
  if (draft.externalId) {
    draft.externalId = idPrefix + (isExport ? draft.externalId : withoutDecimals(draft.externalId));
    const reason = shopRules.externalId(draft.externalId);
    if (reason) refuse('externalId', `after its prefix ${reason}`);
  }
  completeLocation(draft, context);
  completeAddress(draft, context);
  if (draft.country && !draft.externalId && draft.latitude == null) draft.region ??= draft.country;
  if (draft.closed) {
    draft.openHours = draft.closed === 'for good' ? 'closed' : 'closed "temporarily"';
    note(`marked as closed ${draft.closed}: its hours are "closed"`);
  }
  checkHours(draft.openHours, note);
}

function completeLocation(draft: Draft, { isExport, note, refuse }: Context): void {
  if (draft.location) Object.assign(draft, draft.location);
  const [hasLatitude, hasLongitude] = [draft.latitude != null, draft.longitude != null];
  if (hasLatitude && !hasLongitude) refuse('longitude', 'is missing beside a latitude');
  if (hasLongitude && !hasLatitude) refuse('latitude', 'is missing beside a longitude');
  const isNullIsland = draft.latitude === 0 && draft.longitude === 0 && !isExport;
  if (isNullIsland) note('a location of 0, 0, taken as no location');
  const isCleared =
    !hasLatitude && [draft.location, draft.latitude, draft.longitude].includes(null);
  if (isCleared) draft.latitude = draft.longitude = null;
  // It is what a geocoder gives when it fails, so a stored location stays.
  if (isNullIsland) draft.latitude = draft.longitude = undefined;
}

function completeAddress(draft: Draft, { refuse }: Context): void {
  const { street, houseNumber } = draft;
  if (draft.address || street === undefined) return;
  draft.address = street;
  if (!street) return;
  if (houseNumber) draft.address = addressOf(street, withoutDecimals(houseNumber), draft);
  const reason = shopRules.address(draft.address ?? street);
  if (reason) refuse('street', `makes an address that ${reason}`);
}
