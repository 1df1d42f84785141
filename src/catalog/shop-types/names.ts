import type { Changes } from '../../cache/index.ts';
import type { Caches } from '../store.ts';
import { ALL_TYPES } from './reads.ts';

/** Shops and lists hold a type's id alone, and a type that shops have cannot be deleted. */
export function nameShopTypeChange(changes: Changes, caches: Caches): void {
  changes.keys(caches.shopTypes, [ALL_TYPES]);
}
