/**
 * Made-up names with a vocabulary like that of real ones: a few words are everywhere, most are rare,
 * and the rare ones keep coming as the catalog grows. A tenth of the shops belong to chains, and an
 * eighth have Chinese names.
 */
import { Random } from './random.ts';

const WORDS = 400_000;
const CHINESE_CHARACTERS = 3_500;
const CHAINS = 2_000;

const list = (text: string): string[] => text.split(' ');

const COMMONEST = list(
  `The Café Restaurant Bar Pizza House & Kitchen Grill Coffee Market Bakery La Shop Express Food \
Garden Golden Corner New Chicken Burger Sushi King Street Hotel Royal Salon Star Green City Palace \
Little Club Deli Thai Old Park China Lounge Mama's Bistro Studio Fresh Willow Río Müller Central`,
);
const COMMONEST_CHINESE = [...'店餐厅馆小大家老火锅面茶咖啡酒食吃香鱼鸡烤肉海天金新'];

// Each is listed from the commonest down.
const ONSETS = list('s m c b t p l r d n h g k f v w ch st br sh tr j gr pr z cr bl fr th qu y');
const VOWELS = list('a e o i u ee ou ai ea é oo y');
const CODAS = list('n r s l t m ng nd ck st x');

/** A rank from 0, which comes up about as often as 1 / (rank + 3). */
function zipfRank(random: Random, count: number): number {
  return Math.floor(3 * (count / 3 + 1) ** random.fraction()) - 3;
}

function wordOfRank(rank: number): string {
  const common = COMMONEST[rank];
  if (common) return common;
  const random = new Random(rank);
  const draw = (choices: string[]): string => choices[zipfRank(random, choices.length)] as string;
  let word = '';
  for (let left = random.between(rank < 2_000 ? 1 : 2, rank < 20_000 ? 2 : 3); left > 0; left--) {
    word += draw(ONSETS) + draw(VOWELS) + (random.fraction() < 0.4 ? draw(CODAS) : '');
  }
  return word.charAt(0).toUpperCase() + word.slice(1);
}

function characterOfRank(rank: number): string {
  return COMMONEST_CHINESE[rank] ?? String.fromCodePoint(0x4e00 + 5 * rank);
}

/** The same name for the same number. */
export function realisticName(number: number): string {
  let random = new Random(-number);
  if (random.fraction() < 0.1) random = new Random(2 ** 30 + zipfRank(random, CHAINS));
  if (random.fraction() < 0.125) {
    return Array.from({ length: random.between(3, 8) }, () =>
      characterOfRank(zipfRank(random, CHINESE_CHARACTERS)),
    ).join('');
  }
  return Array.from({ length: random.pick([1, 2, 2, 2, 3, 3, 3, 4, 5]) }, () =>
    wordOfRank(zipfRank(random, WORDS)),
  ).join(' ');
}
