/**
 * Takes the values out of a statement. What is left is its shape, which is parsed only once, whether
 * the values were bound by the driver or written into the text.
 */

export type Dialect = 'mysql' | 'postgresql';

export interface Shaped {
  /** The statement with a mark for each value or `IN` list, and without its comments. */
  readonly shape: string;
  /** For each mark, its literals as they were written. A parameter is `$1`, `$2` and so on. */
  readonly slots: readonly (readonly string[])[];
  /** The statement less the comments at its ends, which often hold the id of a trace. */
  readonly text: string;
  /** Set if it has a token that the database may read differently than we do. */
  readonly doubt: string | undefined;
  /** Whether a comment asks for the cache to be skipped. */
  readonly skips: boolean;
}

const WORD = String.raw`\w$\u0080-\uffff`;
const NUMBER = String.raw`(?<![${WORD}.]|\d[eE][+-])\d+(?:\.\d+)?(?![${WORD}.])`;
const escapable = (quote: string): string =>
  String.raw`${quote}(?:[^${quote}\\]|\\[^]|${quote}${quote})*${quote}`;

/** Each matches a quoted name, or else one of three groups: a value, a comment or a doubt. */
const TOKENS: Record<Dialect, RegExp> = {
  mysql: tokens(
    '`[^`]*`',
    [escapable("'"), escapable('"'), NUMBER, '\\?'],
    // MySQL runs what is in a comment that starts with one of these marks.
    [String.raw`/\*(?![!+]|M!)[^]*?\*/`, String.raw`(?:--(?=[\0- ]|$)|#)[^\n]*`],
    [String.raw`/\*M?[!+]?`, '--', '[\'"`]'],
  ),
  postgresql: tokens(
    '"[^"]*"',
    [
      `(?<=(?<![${WORD}])[eE])${escapable("'")}`,
      "'(?:[^']|'')*'",
      NUMBER,
      String.raw`(?<![${WORD}])\$\d+`,
    ],
    // Comments can be nested, and a text can be quoted with dollars.
    [String.raw`/\*(?:(?!/\*)[^])*?\*/`, String.raw`--[^\n\r]*`],
    [String.raw`/\*`, String.raw`(?<![${WORD}])\$`, '[\'"]'],
  ),
};

function tokens(name: string, ...groups: string[][]): RegExp {
  return new RegExp([name, ...groups.map((group) => `(${group.join('|')})`)].join('|'), 'g');
}

type Mark = (isText: boolean, slot: number) => string;

const MARKS: Record<Dialect, Mark> = {
  mysql: (isText) => (isText ? "'?'" : '?'),
  // A bare question mark is an operator there.
  postgresql: (isText) => (isText ? "'?'" : '$?'),
};

export function toShape(sql: string, dialect: Dialect, mark: Mark = MARKS[dialect]): Shaped {
  const pattern = TOKENS[dialect];
  const slots: string[][] = [];
  let [shape, copied, start, end] = ['', 0, 0, sql.length];
  let [parameters, isInList, skips] = [0, false, false];
  let doubt: string | undefined;

  pattern.lastIndex = 0;
  for (let match = pattern.exec(sql); match && !doubt; match = pattern.exec(sql)) {
    const { 1: value, 2: comment, index } = match;
    doubt = match[3];
    if (!value && !comment) continue;
    const between = sql.slice(copied, index);
    if (value) {
      const literal = value === '?' ? `$${++parameters}` : value;
      if (isInList && between.trim() === ',') {
        slots.at(-1)?.push(literal);
      } else {
        isInList = /\bin\s*\(\s*$/i.test(between.slice(-12));
        shape += between + mark(/^['"]/.test(value), slots.length);
        slots.push([literal]);
      }
    } else {
      skips ||= /\bno-cache\b/.test(match[0]);
      isInList = false;
      shape += `${between} `;
      if (index === start) start = pattern.lastIndex;
      else if (/^[\s;]*$/.test(sql.slice(pattern.lastIndex))) end = index;
    }
    copied = pattern.lastIndex;
  }
  // Past a doubt, nobody knows what is a value.
  shape += doubt ? ' …' : sql.slice(copied);
  return { shape: shape.trim(), slots, text: sql.slice(start, end).trim(), doubt, skips };
}

/** What a literal of a slot stands for. Undefined if we cannot tell. */
export function literalValue(literal: string, parameters: readonly unknown[]): unknown {
  const [first = ''] = literal;
  if (first === '$') return parameters[Number(literal.slice(1)) - 1];
  if (first !== "'" && first !== '"') return Number(literal);
  return literal.includes('\\') ? undefined : literal.slice(1, -1).replaceAll(first + first, first);
}
