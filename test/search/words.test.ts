import fc from 'fast-check';
import { expect, it } from 'vitest';
import { termsOfShop } from '../../src/catalog/search/terms.ts';
import { readWords } from '../../src/catalog/search/text/words.ts';

const wordsOf = (text: string) => readWords(text).words.map((word) => word.text);

import { countTypos } from '../../src/catalog/search/typos.ts';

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
  ['٢٤ ۳۵ ४६ ๗๘', '24 35 46 78'],
  ['Ɛsɛ Ŋkɔ Қазақ', 'ese nko казак'],
  ['+pizza* -"hut" %_\\ (OR)', 'pizza hut or'],
])('reads %j as it reads %j', (one, other) => {
  expect(wordsOf(one)).toEqual(wordsOf(other));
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
  expect(wordsOf(text)).toEqual(words);
});

it('gives only terms that fit their column, and that mean nothing to LIKE', () => {
  const texts = fc.string({ unit: 'binary', maxLength: 255, size: 'max' });
  fc.assert(
    fc.property(texts, (text) => {
      const name = `${text} ${'ß'.repeat(50)}`;
      const shop = { name, typeId: 1, area: '绿'.repeat(50), city: null, tags: [] };
      for (const term of termsOfShop({ ...shop, sold: 0, commentCount: 0 }).keys()) {
        expect(term).toMatch(/^[=#^]?[^%_\\=#^?,\s]{1,39}$/u);
      }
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
