import fc from 'fast-check';
import { expect, it } from 'vitest';
import { countTypos } from '../../src/catalog/search/typos.ts';
import { readWords } from '../../src/catalog/search/words.ts';

it.each([
  ['Café Río', 'CAFE rio'],
  ['Cafe\u0301', 'café'],
  ['Straße', 'STRASSE'],
  ['GROẞ', 'gross'],
  ['Łódź Smørrebrød', 'lodz smorrebrod'],
  ['İSTANBUL ırmak', 'istanbul irmak'],
  ['Φούρνος', 'ΦΟΥΡΝΟΣ'],
  ['Ёлка', 'елка'],
  ['ＫＦＣ　２４', 'kfc 24'],
  ['ﾍﾞｰｶﾘｰ', 'べーかりー'],
  ["Karim's", 'karim’s'],
  ['Karim´s', 'karims'],
  ['Hook & Reel', 'hook and reel'],
  ['H＆M', 'h and m'],
  ['Mo-Mo–Paradise', '  mo  mo\u00a0paradise '],
  ['Sub\u00adway™\u200b', 'subway®'],
  ['鼎泰豐 臺北 牛肉麵', '鼎泰丰 台北 牛肉面'],
  ['مَطْعَم أحمد', 'مطعم احمد'],
  ['+pizza* -"hut" %_\\ (OR)', 'pizza hut or'],
])('reads %j as it reads %j', (one, other) => {
  expect(readWords(one).words).toEqual(readWords(other).words);
  expect(readWords(one).whole).toBe(readWords(other).whole);
});

it.each([
  ['星巴克-南京西', ['星巴', '巴克', '南京', '京西']],
  ['Mo台北7茶', ['mo', '台北', '7', '茶']],
  ['ร้าน', ['ร้', '้า', 'าน']],
  ['किताब घर', ['किताब', 'घर']],
  ['I ❤️ 🍕', ['i', '❤', '🍕']],
  ['?! …', []],
])('cuts %j into %j', (text, words) => {
  expect(readWords(text).words).toEqual(words);
});

it('gives only words that fit their column, and that mean nothing to LIKE', () => {
  const texts = fc.string({ unit: 'binary', maxLength: 255, size: 'max' });
  fc.assert(
    fc.property(texts, (text) => {
      const { words, aliases } = readWords(`${text} ${'ß'.repeat(50)}`);
      for (const word of [...words, ...aliases]) expect(word).toMatch(/^[^%_\\=#\s]{1,39}$/u);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it.each([
  ['toyt', 'toit', undefined],
  ['piza', 'pizza', 1],
  ['pizaz', 'pizza', 1],
  ['ipzza', 'pizza', 1],
  ['bakerry', 'bakery', 1],
  ['barbecuo', 'barbeque', undefined],
  ['emrcadoan', 'mercadona', 2],
  ['ercadon', 'mercadona', 2],
  ['emrcedoan', 'mercadona', undefined],
])('counts the typos from %s to %s as %s', (typed, word, typos) => {
  expect(countTypos(typed, word)).toBe(typos);
});
