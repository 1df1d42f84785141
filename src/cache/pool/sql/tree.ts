/** The syntax tree of a statement's shape, from Apache DataFusion's parser. */
import { type Dialect, toShape } from './shape.ts';

/**
 * A node is an object whose one key is its kind, as in `{ Between: { expr, low, high } }`. The
 * package's declarations describe only a part of what it returns.
 */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Node = any;

/** Gives the statements, or undefined if the text does not parse. */
export type Parse = (sql: string, dialect: Dialect) => Node[] | undefined;

/** Literals stand in for the values, since the grammar does not take a parameter everywhere. */
const FIRST_SLOT = 7_000_000;

/** A chain of about 1,000 operators overflows the parser's stack, and breaks it for good. */
const MAX_OPERATORS = 400;
const OPERATORS_AND_KEYWORDS = /[a-z]\w*(?![\w,.])|[^\w\s,.()]/gi;

export async function loadParser(): Promise<Parse> {
  const { init, Parser } = await import('@guanmingchiu/sqlparser-ts');
  await init();
  return (sql, dialect) => {
    const { shape } = toShape(sql, dialect, (isText, slot) =>
      isText ? `'#${FIRST_SLOT + slot}'` : ` ${FIRST_SLOT + slot} `,
    );
    const unquoted = shape.replace(/`[^`]*`|"[^"]*"|'[^']*'/g, ' ');
    if ((unquoted.match(OPERATORS_AND_KEYWORDS)?.length ?? 0) > MAX_OPERATORS) return undefined;
    try {
      // It knows only the newer spelling.
      return Parser.parse(shape.replace(/\block in share mode\b/i, 'FOR SHARE'), dialect);
    } catch {
      return undefined;
    }
  };
}

/** The number of the slot, if the expression is nothing but one. */
export function slotOf(expression: Node): number | undefined {
  const literal = expression?.Value?.value;
  const digits = /^#?(7\d{6})$/.exec(literal?.SingleQuotedString ?? literal?.Number?.[0] ?? '');
  return digits ? Number(digits[1]) - FIRST_SLOT : undefined;
}

/** Calls `visit` with each key and value below the node. It returns false to stay out of a value. */
export function walk(node: Node, visit: (key: string, value: Node) => boolean): void {
  if (typeof node !== 'object' || node === null) return;
  for (const [key, value] of Object.entries(node)) {
    const isPosition = key === 'span' || key.endsWith('_token');
    if (!isPosition && value !== undefined && visit(key, value)) walk(value, visit);
  }
}

/** A name as the catalog spells it. Postgres folds one that is not quoted. */
export function nameOf({ value, quote_style }: Node, dialect: Dialect): string {
  const isFolded = dialect === 'postgresql' && !quote_style;
  return isFolded ? value.replace(/[A-Z]/g, (letter: string) => letter.toLowerCase()) : value;
}

/** The parts of the name of a table or a function, as in `public.users`. */
export function partsOf(name: Node[], dialect: Dialect): string[] {
  return name.map((part) => nameOf(part.Identifier, dialect));
}
