import { MAX_LENGTH, type shopTypes } from '../../db/index.ts';
import { filledText, text } from '../rules.ts';

export type ShopType = Readonly<typeof shopTypes.$inferSelect>;

export const shopTypeRules = {
  name: filledText(MAX_LENGTH.name),
  icon: text(MAX_LENGTH.url),
};
