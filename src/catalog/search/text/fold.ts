/**
 * Removes the differences between two spellings that people take for the same: case, accents,
 * width, kinds of apostrophe, forms of a letter or digit, the two kanas, and traditional against
 * simplified Chinese. Umlauts stay, since they can be typed in two ways: see `spellings.ts`.
 */
import { simplify } from './chinese.ts';

const PRINTABLE_ASCII = /^[ -~]*$/;
const APOSTROPHES = /[`´‘’‛′ʹʻʼʾʿ＇]/g;
/** Decomposing would turn these into letters, at the end of the word before them. */
const TRADEMARKS = /[™℠]/g;

/**
 * Accents, the optional vowels of Hebrew and Arabic, Devanagari's nukta, and what is invisible.
 * Other marks, such as the vowels of Hindi and Thai, tell words apart.
 */
const IGNORED =
  /(?!(?<=[aou])\u0308|(?<=a)\u030a)[\u0300-\u036f]|[\u0591-\u05bd]|[\u05c1\u05c2]|\u0640|[\u064b-\u065f]|\u0670|\u093c|\p{DI}/gu;

/** What people type, and the letters that it stands for though Unicode does not decompose them. */
const TYPED_FOR = {
  latin: {
    ss: 'ß',
    ae: 'æ',
    oe: 'œ',
    th: 'þ',
    a: 'ɑɐⱥ',
    b: 'ɓƀ',
    c: 'ƈȼ',
    d: 'đðɖɗ',
    e: 'əǝɛɇ',
    f: 'ƒ',
    g: 'ǥɠɡɣ',
    h: 'ħɦ',
    i: 'ıɨɩɪ',
    j: 'ȷɉ',
    k: 'ƙĸ',
    l: 'łƚɫ',
    n: 'ŋɲƞ',
    o: 'ɔɵ',
    p: 'ƥ',
    r: 'ɍɽ',
    s: 'ʃ',
    t: 'ŧƭʈ',
    u: 'ʉʊ',
    v: 'ʋ',
    y: 'ƴɏ',
    z: 'ƶȥʒ',
  },
  greek: { σ: 'ς' },
  cyrillic: { а: 'ә', г: 'ґғ', ж: 'җ', к: 'қҡ', н: 'ң', о: 'ө', у: 'үұ', х: 'һҳ', ч: 'ҷ' },
  arabic: { ا: 'ٱ', ك: 'کڪ', ه: 'ةۃہھە', ي: 'ىیےې' },
  // The anusvara for the candrabindu.
  devanagari: { '\u0902': '\u0901' },
};
const PLAIN_LETTERS = new Map(
  Object.values(TYPED_FOR)
    .flatMap((script) => Object.entries(script))
    .flatMap(([typed, letters]) => [...letters].map((letter) => [letter, typed] as const)),
);
const SPECIAL_LETTERS = new RegExp([...PLAIN_LETTERS.keys()].join('|'), 'g');

const DIGIT = /\p{Nd}/u;
const OTHER_DIGITS = /(?![0-9])\p{Nd}/gu;
const KATAKANA = /[ァ-ヶ]/g;
const KATAKANA_TO_HIRAGANA = 'ぁ'.charCodeAt(0) - 'ァ'.charCodeAt(0);
const HAN = /\p{Script=Han}/gu;

export function fold(text: string): string {
  if (PRINTABLE_ASCII.test(text)) return text.toLowerCase().replaceAll('`', "'");
  return text
    .replace(APOSTROPHES, "'")
    .replace(TRADEMARKS, ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .normalize('NFC')
    .replace(SPECIAL_LETTERS, (letter) => PLAIN_LETTERS.get(letter) as string)
    .replace(OTHER_DIGITS, valueOfDigit)
    .replace(KATAKANA, (kana) => String.fromCharCode(kana.charCodeAt(0) + KATAKANA_TO_HIRAGANA))
    .replace(HAN, simplify);
}

export function asciiDigits(text: string): string {
  return text.replace(OTHER_DIGITS, valueOfDigit);
}

/** Unicode keeps each script's digits together, in order from zero. */
function valueOfDigit(digit: string): string {
  const code = digit.codePointAt(0) as number;
  let before = 0;
  while (DIGIT.test(String.fromCodePoint(code - before - 1))) before++;
  return String(before % 10);
}
