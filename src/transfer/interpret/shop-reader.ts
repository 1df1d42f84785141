/** Makes a shop of a record's fields, or says what is wrong with it. */
import { shopRules } from '../../catalog/index.ts';
import type { Noter } from '../notes.ts';
import type { Source, SourceRecord } from '../read/source.ts';
import type { Point, Problem, ShopValues } from '../records.ts';
import { addressOf } from './address.ts';
import { MAX_REGION_LENGTH } from './cells.ts';
import { type FieldOptions, FieldReader } from './field-reader.ts';
import { cellOf } from './guess.ts';
import { checkHours } from './hours.ts';
import type { Mapping, Target } from './mapping.ts';
import { withoutDecimals } from './text.ts';
import { Totals } from './totals.ts';

export interface ShopReaderOptions extends FieldOptions {
  readonly idPrefix?: string | undefined;
  /** Adds the businesses that the file marks as closed for good, too. */
  readonly keepClosed?: boolean | undefined;
}

export interface Reading {
  readonly values: ShopValues;
  readonly problems: readonly Problem[];
  readonly notes: readonly Parameters<Noter>[];
  /** Why the record is not wanted, if it is not. It is then neither imported nor refused. */
  readonly leftOut?: string | undefined;
}

/** What the columns say, before the parts of an address and of a location are put together. */
interface Draft extends ShopValues {
  street?: string | null;
  houseNumber?: string | null;
  country?: string | null;
  location?: Point | null;
  closed?: 'for good' | 'for a while' | null;
}

type Refuse = (target: Target, reason: string) => void;

export class ShopReader {
  readonly #source: Source;
  readonly #options: ShopReaderOptions;
  #totals: Totals | undefined;
  #fields = new Map<Target, FieldReader>();
  #mapping: Mapping = { columns: new Map(), dialects: [], isExport: false, isGuarded: false };

  constructor(source: Source, options: ShopReaderOptions) {
    this.#source = source;
    this.#options = options;
  }

  /** Switches to a mapping. `sample` shows how its columns write numbers and points. */
  use(mapping: Mapping, sample: readonly SourceRecord[]): void {
    this.#mapping = mapping;
    if (this.#source.kind === 'table' && !mapping.isExport) {
      const isLoose = (target: Target): boolean => !!mapping.columns.get(target)?.[0]?.isLoose;
      this.#totals ??= new Totals((field) => isLoose('name') || !isLoose(field));
    }
    const known = this.#fields;
    this.#fields = new Map();
    for (const target of mapping.columns.keys()) {
      const field = known.get(target) ?? new FieldReader(this.#source.kind, target, this.#options);
      field.use(mapping, sample);
      this.#fields.set(target, field);
    }
  }

  read(record: SourceRecord): Reading {
    const values: Draft = {};
    if (record.fault) return { values, problems: [{ reason: record.fault }], notes: [] };
    const problems: Problem[] = [];
    const notes: Parameters<Noter>[] = [];
    // A column that fills two fields may have the same thing said of it twice.
    const note: Noter = (...said) => {
      if (!notes.some(([text]) => text === said[0])) notes.push(said);
    };
    const findings = { problems, note };
    for (const [target, field] of this.#fields) {
      if (values.location && (target === 'latitude' || target === 'longitude')) continue;
      (values as Record<Target, unknown>)[target] = field.read(record, findings);
    }
    const leftOut = this.#whyLeftOut(values, problems);
    if (problems.length === 0 && (values.name || !leftOut)) {
      this.#complete(values, note, (target, reason) => {
        const [column] = this.#mapping.columns.get(target) ?? [];
        problems.push(
          column
            ? { column: column.name, value: cellOf(record, column), reason }
            : { reason: `it has no ${target}` },
        );
      });
    }
    if (leftOut && values.name && problems.length === 0) values.onlyIfStored = true;
    return { values, problems, notes, leftOut };
  }

  #whyLeftOut(draft: Draft, problems: readonly Problem[]): string | undefined {
    if (draft.closed === 'for good' && !this.#options.keepClosed) {
      return 'marked as closed for good: closed if it is stored, else left out (see --keep-closed)';
    }
    if (draft.name || problems.length > 0) return undefined;
    return this.#mapping.dialects.find(({ withoutName }) => withoutName)?.withoutName;
  }

  #complete(draft: Draft, note: Noter, refuse: Refuse): void {
    const { isExport, dialects } = this.#mapping;
    if (!draft.name) refuse('name', 'is empty, but a shop needs a name');
    this.#completeId(draft, refuse);
    completeLocation(draft, isExport, note, refuse);
    completeAddress(draft, refuse);
    if (draft.country && !draft.externalId && draft.latitude == null) {
      draft.region ??= draft.country.slice(0, MAX_REGION_LENGTH);
    }
    if (draft.closed) {
      draft.openHours = draft.closed === 'for good' ? 'closed' : 'closed "temporarily"';
      note(`marked as closed ${draft.closed}: its hours are "closed"`);
    }
    checkHours(draft.openHours, note);
    for (const { withoutLocation } of dialects) {
      if (withoutLocation && draft.latitude == null) note(withoutLocation);
    }
    if (this.#totals?.isTotals(draft)) {
      refuse('name', 'looks like the label of a row of totals');
    }
  }

  #completeId(draft: Draft, refuse: Refuse): void {
    if (!draft.externalId) return;
    const { idPrefix = '' } = this.#options;
    const id = this.#mapping.isExport ? draft.externalId : withoutDecimals(draft.externalId);
    draft.externalId = idPrefix + id;
    const reason = shopRules.externalId(draft.externalId);
    if (reason) refuse('externalId', `after its prefix ${reason}`);
  }
}

function completeLocation(draft: Draft, isExport: boolean, note: Noter, refuse: Refuse): void {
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

function completeAddress(draft: Draft, refuse: Refuse): void {
  const { street, houseNumber } = draft;
  if (draft.address || street === undefined) return;
  draft.address = street;
  if (!street) return;
  if (houseNumber) draft.address = addressOf(street, withoutDecimals(houseNumber), draft);
  const reason = shopRules.address(draft.address ?? street);
  if (reason) refuse('street', `makes an address that ${reason}`);
}
