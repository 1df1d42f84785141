/** Values are cached in the form that responses give them, so these scalars only parse input. */
import { GraphQLError, GraphQLScalarType, Kind } from 'graphql';

/** Takes any text. The field checks it, so that a bad amount gets an error that names the field. */
function parseDecimal(value: unknown): string {
  if (typeof value === 'number' || typeof value === 'string') return String(value);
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

const INSTANT = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;

/** A time without an offset is refused, since it would be read in the server's zone. */
function parseDateTime(value: unknown): string {
  const [text = '', day = ''] = (typeof value === 'string' && INSTANT.exec(value)) || [];
  // `Date` takes February 30 for a day in March.
  if (!Number.isNaN(Date.parse(text)) && new Date(day).toISOString().startsWith(day)) return text;
  throw new GraphQLError(
    'A DateTime is a date, a time and an offset, such as "2026-03-01T09:30:00Z" or "2026-03-01T10:30+01:00".',
    { extensions: { code: 'BAD_USER_INPUT' } },
  );
}

export const DateTime = new GraphQLScalarType({ name: 'DateTime', parseValue: parseDateTime });
