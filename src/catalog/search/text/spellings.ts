/** The rules, language by language, for the other ways in which a folded word is written. */

type Rule = readonly [pattern: RegExp, replacement: string];

const UMLAUTS = { ä: 'ae', ö: 'oe', ü: 'ue', å: 'aa', ø: 'oe' } as const;
const UMLAUT = new RegExp(`[${Object.keys(UMLAUTS).join('')}]`, 'g');
const spelledOut = (letter: string): string => UMLAUTS[letter as keyof typeof UMLAUTS];

const SPELLINGS: readonly Rule[] = [
  // The Arabic article, alone or after "and", "with" or "for".
  [/^(?:[وب]?ال|لل)(?=..)/, ''],
  // Hindi's half nasal before a consonant is also written as a dot.
  [/[ङञणनम]\u094d(?=[क-घच-झट-ढत-धप-भ])/g, '\u0902'],
];

/** From the plural to the singular, and back. A form that is no word matches nothing. */
const ENGLISH_NUMBER: readonly Rule[] = [
  [/(?<=...)(?<!s)s$/, ''],
  [/(?<=..)ies$/, 'y'],
  [/(?<=..(?:[sxzo]|[cs]h))es$/, ''],
  [/(?<=..[al])ves$/, 'f'],
  [/(?<=.i)ves$/, 'fe'],
  [/men$/, 'man'],
  [/^children$/, 'child'],
  [/(?<=..(?:[^sxzy]|[aeou]y))$/, 's'],
  [/(?<=.[^aeou])y$/, 'ies'],
  [/(?<=..(?:[sxzo]|[cs]h))$/, 'es'],
  [/(?<=..[al])f$|(?<=.i)fe$/, 'ves'],
  [/man$/, 'men'],
  [/^child$/, 'children'],
];

const ABBREVIATIONS = Object.entries({
  st: 'saint sankt sint street',
  ste: 'sainte',
  sta: 'santa',
  sto: 'santo',
  mt: 'mount mont',
  mtn: 'mountain',
  ft: 'fort',
  pt: 'point port',
  dr: 'doctor doktor drive',
  mr: 'mister',
  bros: 'brothers',
  co: 'company',
  intl: 'international',
  ctr: 'center centre',
  rd: 'road',
  ave: 'avenue',
  blvd: 'boulevard',
  sq: 'square',
  str: 'strasse',
  bbq: 'barbecue barbeque',
}).flatMap(([short, words]) => words.split(' ').map((long) => [short, long] as const));

/** A name is found with or without this at its start. */
export const ARTICLE = 'the';

/** So many words end like a shorter one ("parking") that only these count as part of a compound. */
const SHORT_LAST_PARTS = 'bad hof bau haus cafe brau werk park burg dorf berg club shop'.split(' ');
const LAST_PART_FROM = 5;
export const MIN_FIRST_PART = 3;

/** The word as it is stored. */
export function withoutUmlauts(word: string): string {
  return word.replace(UMLAUT, (letter) => spelledOut(letter)[0] as string);
}

/** Spellings that are as good as the word itself. They are both stored and looked for. */
export function otherSpellings(word: string): string[] {
  const spelled = word.replace(UMLAUT, spelledOut);
  return spelled === word ? applying(SPELLINGS, word) : [spelled];
}

/** Other forms of a typed word, which rank below it: its plural, its singular, its abbreviation. */
export function otherForms(word: string): string[] {
  return [
    ...(/^[a-z]+$/.test(word) ? applying(ENGLISH_NUMBER, word) : []),
    ...ABBREVIATIONS.filter((pair) => pair.includes(word)).flat(),
  ].filter((form) => form !== word);
}

export function mayEndCompound(word: string): boolean {
  return word.length >= LAST_PART_FROM || SHORT_LAST_PARTS.includes(word);
}

function applying(rules: readonly Rule[], word: string): string[] {
  return rules.map((rule) => word.replace(...rule)).filter((result) => result !== word);
}
