/** Values are cached in the form that responses give them, so these scalars only parse input. */
import { GraphQLError, GraphQLScalarType, Kind } from 'graphql';

const NUMERAL = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** Takes any number. The field checks its range, so that a bad amount becomes a `userError`. */
function parseDecimal(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : value;
  if (typeof text === 'string' && NUMERAL.test(text)) return text;
  throw new GraphQLError('A Decimal is a number, or a string such as "80.00".', {
    extensions: { code: 'BAD_USER_INPUT' },
  });
}

export const Decimal = new GraphQLScalarType({
  name: 'Decimal',
  parseValue: parseDecimal,
  // A literal's own digits are used, so it never becomes a float.
  parseLiteral: (node) =>
    parseDecimal(
      node.kind === Kind.STRING || node.kind === Kind.INT || node.kind === Kind.FLOAT
        ? node.value
        : undefined,
    ),
});

export const DateTime = new GraphQLScalarType({ name: 'DateTime' });
