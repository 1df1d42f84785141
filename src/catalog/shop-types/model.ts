import { maxLengthOf, shopTypes } from '../../db/index.ts';
import { type Model, modelOf } from '../store/model.ts';
import { nonBlankText, text } from '../values/rules.ts';

export type ShopType = Readonly<typeof shopTypes.$inferSelect>;

export const shopTypeModel: Model<ShopType> = modelOf(shopTypes);

export const shopTypeRules = {
  name: nonBlankText(maxLengthOf(shopTypes.name)),
  icon: text(maxLengthOf(shopTypes.icon)),
};
