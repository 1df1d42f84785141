import type { Effects } from '../protocol/inputs.ts';
import { decodeChange, isChange } from './record.ts';
import type { Tables } from './tables.ts';
import { addDetailedTag, isDetail } from './tags.ts';

/** What a record's names come to on this instance. Undefined, which means anything, if one is unreadable. */
export function effectsOf(logged: readonly string[], tables: Tables): Effects | undefined {
  const effects: Effects = { names: new Set(), details: [] };
  let detail: string | undefined;
  try {
    for (const name of logged) {
      if (isChange(name)) tables.addEffects(decodeChange(name), name.length, effects);
      else if (isDetail(name)) detail = name;
      else if (detail) addDetailedTag(name, detail, effects);
      else effects.names.add(name);
    }
    return effects;
  } catch {
    return undefined;
  }
}
