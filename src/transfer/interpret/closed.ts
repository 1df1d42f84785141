/** How files mark a business that has closed. */
import { NO, YES } from './text.ts';

/** A plain "closed" is not enough, since a status may be that of the moment. */
const FOR_GOOD =
  /closed.permanently|permanently.closed|closed for good|out of business|^(deleted|inactive|ceased|defunct)$|dauerhaft geschlossen|cerrado permanentemente|définitivement|chiuso definitivamente|permanentemente (fechado|encerrado)|廃業|閉業|폐업|歇業|已关闭/i;
const CLOSED = new RegExp(`^closed$|${FOR_GOOD.source}`, 'i');
export const FOR_A_WHILE = /closed.temporarily|temporarily.closed/i;

/** The headers of such columns, and the values that say "for good". */
export const CLOSED_MARKS: readonly (readonly [headers: string, values: RegExp])[] = [
  ['is closed, closed permanently, permanently closed, is permanently closed', YES],
  ['is deleted, deleted, is removed, is archived, is inactive', YES],
  ['is open, is active, active', NO],
  ['business status, operating status', CLOSED],
  ['date closed, closed date, closed at, deleted at', /[1-9]\d{3}/],
  ['disused:shop, disused:amenity', /^(?!no$)/],
  ['status, 영업상태명', FOR_GOOD],
];

/** A column called `closed`, or one that `--map` chose, may say it in any plain way. */
export const CLOSED_IN_ANY_COLUMN = new RegExp(`${YES.source}|${CLOSED.source}`, 'i');
