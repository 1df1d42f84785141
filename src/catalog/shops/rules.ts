import { MAX_LENGTH } from '../../db/index.ts';
import { pointRules } from '../geography.ts';
import { between, count, filledText, money, type Rule, text } from '../rules.ts';

const MAX_IMAGES = 50;

const imageAddress = filledText(MAX_LENGTH.url);
const scoreRange = between(0, 5);

const images: Rule<readonly string[]> = (addresses) => {
  if (addresses.length > MAX_IMAGES) {
    return `must be at most ${MAX_IMAGES}, but are ${addresses.length}`;
  }
  for (const [index, address] of addresses.entries()) {
    const problem = imageAddress(address);
    if (problem) return `item ${index + 1} ${problem}`;
  }
  return undefined;
};

/** A client's own arithmetic may leave a tenth this far off. */
const FLOAT_ERROR = 1e-9;

const score: Rule<number> = (value) =>
  scoreRange(value) ??
  (Math.abs(value * 10 - Math.round(value * 10)) > FLOAT_ERROR
    ? `must have at most one decimal place, but is ${value}`
    : undefined);

export const shopRules = {
  name: filledText(MAX_LENGTH.name),
  externalId: filledText(MAX_LENGTH.externalId),
  images,
  area: text(MAX_LENGTH.area),
  address: text(MAX_LENGTH.address),
  ...pointRules,
  avgPrice: money,
  sold: count,
  commentCount: count,
  score,
  openHours: text(MAX_LENGTH.openHours),
};
