import type { Field } from '../choices.ts';
import type { ShopValues } from '../records.ts';

const LABEL = /^((grand |sub-?)?totals?|sum|summe|gesamt|合计|合計|总计|總計|итого)[:：]?$/i;
const DESCRIBING = ['type', 'area', 'address'] as const;
const SUMMED = ['sold', 'commentCount', 'avgPrice', 'score', 'latitude', 'longitude'] as const;

/** Tells a spreadsheet's row of totals from a shop, which may well be called Total. */
export class Totals {
  readonly #describing: (typeof DESCRIBING)[number][];
  readonly #columns: { readonly field: (typeof SUMMED)[number]; sum: number }[];

  /** `mayRefuse` says which fields can count against a record. */
  constructor(mayRefuse: (field: Field) => boolean) {
    this.#describing = DESCRIBING.filter(mayRefuse);
    this.#columns = SUMMED.filter(mayRefuse).map((field) => ({ field, sum: 0 }));
  }

  /** Call it for each record, in order. */
  isTotals(shop: ShopValues): boolean {
    if (LABEL.test(shop.name ?? '') && !DESCRIBING.some((field) => shop[field])) {
      const leavesBlank = !shop.latitude && this.#describing.some((field) => shop[field] === null);
      const addsUp = this.#columns.some(
        ({ field, sum }) => sum !== 0 && Math.abs(sum - Number(shop[field])) < 1e-4,
      );
      if (leavesBlank || addsUp) return true;
    }
    for (const column of this.#columns) column.sum += Number(shop[column.field] ?? 0);
    return false;
  }
}
