/** The ways in which people type a name that they are looking for. */
import type { Random } from './random.ts';

/** Gives undefined if the name does not lend itself to it. */
export type Typing = (name: string, random: Random) => string | undefined;

const wordsOf = (name: string): string[] => name.split(/\s+/).filter(Boolean);

function withTypos(count: number, minLetters: number): Typing {
  const isLongEnough = new RegExp(`^[a-z]{${minLetters},}$`, 'i');
  return (name, random) => {
    const words = wordsOf(name);
    const long = words.filter((word) => isLongEnough.test(word));
    if (long.length === 0) return undefined;
    const index = words.indexOf(random.pick(long));
    const letters = [...(words[index] as string)];
    // One in each half, from the back, so that two typos do not run into each other.
    const share = Math.floor(letters.length / count);
    for (let part = count - 1; part >= 0; part--) {
      const at = part * share + random.between(0, share - 2);
      const [first, second] = letters.slice(at) as [string, string];
      const wrong = random.pick([...'abcdefghijklmnopqrstuvwxyz']);
      const typos = [[second], [wrong, second], [wrong, first, second], [second, first]];
      letters.splice(at, 2, ...random.pick(typos));
    }
    return words.with(index, letters.join('')).join(' ');
  };
}

export const TYPINGS = {
  'the whole name': (name) => name,
  'without accents or punctuation': (name) =>
    name
      .normalize('NFD')
      .replace(/[\u0300-\u036f]|['’]/g, '')
      .replaceAll('&', ' and ')
      .replaceAll('-', ' ')
      .toLowerCase(),
  'words in another order': (name) =>
    wordsOf(name).length > 1 ? wordsOf(name).reverse().join(' ') : undefined,
  'a word left out': (name, random) => {
    const words = wordsOf(name);
    return words.length > 2
      ? words.toSpliced(random.between(0, words.length - 1), 1).join(' ')
      : undefined;
  },
  unfinished: (name, random) =>
    name.length > 5 ? [...name].slice(0, -random.between(1, 3)).join('') : undefined,
  'one typo': withTypos(1, 5),
  'two typos': withTypos(2, 9),
} satisfies Record<string, Typing>;
