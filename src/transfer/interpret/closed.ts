/** How files mark a business that has closed for good. */

const YES = /^(true|t|yes|y|1|1\.0|x)$/i;
const NO = /^(false|f|no|n|0|0\.0)$/i;
/** A plain "closed" is not enough, since a status may be that of the moment. */
const FOR_GOOD =
  /closed.permanently|permanently.closed|closed for good|out of business|廃業|閉業|폐업|歇業|已关闭/i;
const ANYTHING = /./;

/** The headers of such columns, and the values that say so. */
export const CLOSED_MARKS: Readonly<Record<string, RegExp>> = {
  'is closed': YES,
  'closed permanently': YES,
  'permanently closed': YES,
  'is open': NO,
  'business status': FOR_GOOD,
  'operating status': new RegExp(`^closed$|${FOR_GOOD.source}`, 'i'),
  'date closed': /\d{4}/,
  'disused:shop': ANYTHING,
  'disused:amenity': ANYTHING,
  status: FOR_GOOD,
  영업상태명: FOR_GOOD,
};

/** A column called `closed`, or one that `--map` chose, may say it in any plain way. */
export const CLOSED_IN_ANY_COLUMN = new RegExp(`${YES.source}|^closed$|${FOR_GOOD.source}`, 'i');
