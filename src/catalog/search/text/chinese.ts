/** Simplified characters and pinyin. Their tables take 100 ms to load, so each waits for its first use. */
import { createRequire } from 'node:module';
import type * as OpenCc from 'opencc-js/t2cn';
import type * as PinyinPro from 'pinyin-pro';

const require = createRequire(import.meta.url);

let converters: ((text: string) => string)[] | undefined;
let pinyinPro: typeof PinyinPro | undefined;
const simplified = new Map<string, string>();

/** One character at a time: by phrases, a part of a name could fold differently from the whole. */
export function simplify(character: string): string {
  let result = simplified.get(character);
  if (result === undefined) {
    converters ??= (['hk', 'tw'] as const).map((from) =>
      (require('opencc-js/t2cn') as typeof OpenCc).Converter({ from, to: 'cn' }),
    );
    result = converters.reduce((text, convert) => convert(text), character);
    simplified.set(character, result);
  }
  return result;
}

/** A syllable for each character, without tones, and with `v` for `ü` as on a keyboard. */
export function pinyinOf(characters: string): string[] {
  pinyinPro ??= require('pinyin-pro') as typeof PinyinPro;
  return pinyinPro.pinyin(characters, { toneType: 'none', type: 'array', v: true });
}

const INITIAL = '(?:[zcs]h|[bcdfghjklmnpqrstwxyz])';
const STARTS_AS_PINYIN = new RegExp(`^${INITIAL}?[aeiouv][a-z]*$`);
const BETWEEN_VOWELS = new RegExp(`^(?:ng?|r)?${INITIAL}?$`);

/** False for many words of other languages, which are then not looked for among the pinyin. */
export function mayBePinyin(word: string): boolean {
  return (
    word.length > 1 &&
    STARTS_AS_PINYIN.test(word) &&
    word.split(/[aeiouv]+/).every((consonants) => BETWEEN_VOWELS.test(consonants))
  );
}
