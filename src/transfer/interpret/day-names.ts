/** The days of the week that a key such as `Monday`, `Mon-Fri`, `weekends` or `lundi` names. */

export const DAYS = ['Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su'];

const GROUPS: readonly (readonly [RegExp, readonly number[]])[] = [
  [/^(week ?days?|work ?days?|平日)$/, [0, 1, 2, 3, 4]],
  [/^(week ?ends?|周末|週末|土日)$/, [5, 6]],
  [/^(daily|every ?day|all ?(days|week)|每天|毎日)$/, [0, 1, 2, 3, 4, 5, 6]],
];
const LANGUAGES = ['de', 'es', 'fr', 'it', 'nl', 'pt', 'ja', 'ko', 'zh', 'zh-TW'];

let dayByName: Map<string, number> | undefined;

/** Abbreviations are read only in English and in Asian scripts, since others clash: `Do`, `Ma`. */
function knownNames(): Map<string, number> {
  const names = new Map<string, number>();
  for (const day of DAYS.keys()) {
    // The year 2024 began on a Monday.
    const nameIn = (language: string, weekday: 'long' | 'short'): string =>
      new Date(2024, 0, 1 + day).toLocaleDateString(language, { weekday }).toLowerCase();
    const english = `${nameIn('en', 'long')}s`;
    for (let length = 2; length <= english.length; length++) {
      names.set(english.slice(0, length), day);
    }
    for (const language of LANGUAGES) {
      names.set(nameIn(language, 'long'), day);
      if (/^(ja|ko|zh)/.test(language)) names.set(nameIn(language, 'short'), day);
    }
  }
  return names.set('weds', 2).set('sonnabend', 5);
}

/** From 0 for Monday. Undefined unless all of the key is understood. */
export function daysOf(key: string): number[] | undefined {
  const parts = key
    .toLowerCase()
    .replace(/https?:\/\/schema\.org\//g, '')
    .replaceAll('_', ' ')
    .split(/[,&/+、]| and /);
  const days = parts.map((part) => spanOf(part.trim()));
  return days.every((span) => span !== undefined) ? [...new Set(days.flat())] : undefined;
}

function spanOf(text: string): readonly number[] | undefined {
  dayByName ??= knownNames();
  const dayOf = (name: string): number | undefined => dayByName?.get(name.replace(/[.:]$/, ''));
  const day = dayOf(text);
  if (day !== undefined) return [day];
  const group = GROUPS.find(([pattern]) => pattern.test(text));
  if (group) return group[1];

  const ends = text.split(/[-–—~～]| to | through | thru /).map((name) => dayOf(name.trim()));
  const [first, last] = ends;
  if (ends.length !== 2 || first === undefined || last === undefined) return undefined;
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7);
}
