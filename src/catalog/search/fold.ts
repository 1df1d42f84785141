/**
 * Removes the differences between two spellings that people take for the same: case, accents,
 * width, kinds of apostrophe, the two kanas, and traditional against simplified Chinese.
 *
 * Stored terms depend on this. A change needs a migration that sets `shops.derived_from` to null.
 */
import { Converter } from 'opencc-js/t2cn';

const PRINTABLE_ASCII = /^[ -~]*$/;
const APOSTROPHES = /[`´‘’‛′ʹʻʼ＇]/g;
/** Decomposing would turn these into letters, at the end of the word before them. */
const TRADEMARKS = /[™℠]/g;

/**
 * Accents, the optional vowels of Hebrew and Arabic, Devanagari's nukta, and what is invisible.
 * Other marks, such as the vowels of Hindi and Thai, tell words apart.
 */
const IGNORED =
  /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05c1\u05c2]|\u0640|[\u064b-\u065f]|\u0670|\u093c|\p{DI}/gu;

/** Letters that Unicode does not decompose, as people type them without the key. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ħ: 'h',
  ı: 'i',
  ς: 'σ',
};
const SPECIAL_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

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
    .replace(SPECIAL_LETTERS, (letter) => PLAIN_LETTERS[letter] as string)
    .replace(KATAKANA, (kana) => String.fromCharCode(kana.charCodeAt(0) + KATAKANA_TO_HIRAGANA))
    .replace(HAN, simplify);
}

/** Built on first use, which takes about 60 ms. */
let converters: ((text: string) => string)[] | undefined;
const simplified = new Map<string, string>();

/** One character at a time: by phrases, a part of a name could fold differently from the whole. */
function simplify(character: string): string {
  let result = simplified.get(character);
  if (result === undefined) {
    converters ??= [Converter({ from: 'hk', to: 'cn' }), Converter({ from: 'tw', to: 'cn' })];
    result = converters.reduce((text, convert) => convert(text), character);
    simplified.set(character, result);
  }
  return result;
}
