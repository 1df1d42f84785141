/** Column types that name their character set, since neither server's default holds all text. */
import type { Column } from 'drizzle-orm';
import { customType } from 'drizzle-orm/mysql-core';

interface TextColumn {
  data: string;
  config: { length: number };
  configRequired: true;
}

const MAX_BYTES_PER_CHARACTER = 4;

/** Compares without regard to letter case or accents, and tells emoji apart, on both servers. */
export const looseText = customType<TextColumn>({
  dataType: ({ length }) =>
    `varchar(${length}) character set utf8mb4 collate utf8mb4_unicode_520_ci`,
});

/** Compares by code point, except that spaces at the end are ignored. */
export const strictText = customType<TextColumn>({
  dataType: ({ length }) => `varchar(${length}) character set utf8mb4 collate utf8mb4_bin`,
});

/**
 * Compares byte for byte, as a cache key does. No collation that both servers have will do: each
 * matches "A1 " to "A1". The length is in characters.
 */
export const exactText = customType<TextColumn & { driverData: Buffer | string }>({
  dataType: ({ length }) => `varbinary(${MAX_BYTES_PER_CHARACTER * length})`,
  fromDriver: (bytes) => bytes.toString(),
});

export const longStrictText = customType<{ data: string }>({
  dataType: () => 'mediumtext character set utf8mb4 collate utf8mb4_bin',
});

export const unboundedText = customType<{ data: string }>({
  dataType: () => 'longtext character set utf8mb4',
});

/** The `length` that one of these columns was declared with: the most characters that it holds. */
export function maxLengthOf(column: Column): number {
  const [, type, length] = /^(varchar|varbinary)\((\d+)\)/.exec(column.getSQLType()) ?? [];
  if (!type) throw new TypeError(`The column ${column.name} is not text with a length.`);
  return Number(length) / (type === 'varbinary' ? MAX_BYTES_PER_CHARACTER : 1);
}
