/** Reads tables from `pg_catalog`. A name is found by the search path, unless it has a schema. */
import type { ColumnKind } from '../../rows/types.ts';
import type { CatalogReader, Column, Glance, Query, Table } from '../tables/catalog.ts';
import { literal, quoteTable } from './server.ts';

const NUMBER = /^(?:smallint|integer|bigint|numeric|double precision|boolean)(?:\(.*\))?$/;
const TIME = /^(?:date|timestamp.* zone)$/;
const TEXT = /^(?:text|character(?: varying)?(?:\(\d+\))?|enum.*)$/s;

export const postgresCatalog: CatalogReader = { readTables, glance };

/** Selects the table with this OID and all that hold rows of it, as `relid`. */
export function withDescendants(oid: string): string {
  return `WITH RECURSIVE family (relid) AS (
    SELECT ${oid}::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = relid
  ) SELECT relid FROM family`;
}

/** A domain goes by its base type, and an enum by its labels, since renaming one changes values. */
const COLUMNS = `SELECT json_agg(json_strip_nulls(json_build_object(
    'name', attname,
    'type', CASE typtype
      WHEN 'd' THEN format_type(typbasetype, typtypmod)
      WHEN 'e' THEN 'enum' || ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder)::text
      ELSE format_type(atttypid, atttypmod) END,
    'isLoose', (SELECT TRUE FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic),
    'number', attnum,
    'isVirtual', attgenerated = 'v',
    'index', (SELECT max(CASE WHEN indisunique AND indnkeyatts = 1 AND indpred IS NULL THEN 'unique' ELSE 'plain' END)
      FROM pg_index WHERE indrelid = attrelid AND indkey[0] = attnum),
    'expression', (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
      WHERE attgenerated = 'v' AND adrelid = attrelid AND adnum = attnum)
  )) ORDER BY attnum)
  FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
  WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped`;

/**
 * One for rows must be on every partition and child. One that reports must fire for replicated rows
 * too, which ENABLE TRIGGER undoes.
 */
const TRIGGERS = `SELECT coalesce(json_agg(json_build_object('name', tgname, 'created', created, 'isWorking', working)
    ORDER BY tgname), '[]')
  FROM (
    SELECT tgname, string_agg(g.xmin::text, ' ' ORDER BY tgrelid) AS created,
      bool_and(tgenabled = 'A' OR tgenabled = 'O' AND tgtype & 2 > 0) AND bool_or(tgrelid = c.oid)
        AND (count(*) = cardinality(family.relids) OR bool_and(tgtype & 1 = 0)) AS working
    FROM pg_trigger g WHERE tgrelid = ANY (family.relids) AND tgconstraint = 0
    GROUP BY tgname) named`;

interface ColumnRow extends Column {
  isLoose?: true;
  expression?: string;
}

async function readTables(query: Query, names: readonly string[]): Promise<Table[]> {
  const rows = await query<Omit<Table, 'columns'> & { columns: ColumnRow[] | null }>(
    `SELECT name, c.oid::text AS created, (${COLUMNS}) AS columns, (${TRIGGERS}) AS triggers,
       (SELECT string_agg(oid || ':' || relfilenode, ' ' ORDER BY oid) FROM pg_class WHERE oid = ANY (relids)) AS storage,
       CASE WHEN relrowsecurity THEN 'it has row-level security'
         WHEN EXISTS (SELECT FROM pg_class WHERE oid = ANY (relids) AND relkind = 'f') THEN 'it has a foreign partition'
       END AS obstacle
     FROM (VALUES ${names.map((name) => `(${literal(name)}, ${literal(quoteTable(name))})`)}) asked (name, quoted)
       JOIN pg_class c ON c.oid = to_regclass(quoted) AND relkind IN ('r', 'p'),
       LATERAL (SELECT ARRAY(${withDescendants('c.oid')}) AS relids) family`,
  );
  // Cascades fire the triggers of the table that they change, so no parent matters.
  return rows.map(({ columns, ...table }) => ({
    ...table,
    server: 'Postgres',
    parents: [],
    columns: (columns ?? []).map(({ isLoose, expression, ...column }, _, all) => ({
      ...column,
      kind: isLoose ? undefined : kindOf(column.type),
      sources: expression
        ? all.map(({ name }) => name).filter((name) => expression.includes(name))
        : undefined,
    })),
  }));
}

/** Any change to a table writes one of its rows in these catalogs, which gives that row a new `xmin`. */
async function glance(query: Query, names: readonly string[]): Promise<Glance> {
  const oids = `unnest(ARRAY[${names.map((name) => `to_regclass(${literal(quoteTable(name))})`)}])`;
  const versions = Object.entries({
    pg_class: 'oid',
    pg_attribute: 'attrelid',
    pg_trigger: 'tgrelid',
    pg_index: 'indrelid',
  })
    .map(([catalog, table]) => `SELECT xmin FROM ${catalog} WHERE ${table} = ANY (relids)`)
    .join(' UNION ALL ');
  const [found] = await query<Glance>(
    `SELECT extract(epoch FROM pg_postmaster_start_time())::text AS "startedAt",
       (SELECT count(*) || ' ' || sum(hashtext(xmin::text))
        FROM (${versions} UNION ALL SELECT xmin FROM pg_enum) written) AS text
     FROM (SELECT ARRAY(${withDescendants(oids)}) AS relids) family`,
  );
  return found as Glance;
}

/** `real` has none, as it does not compare as its text does. */
export function kindOf(type: string): ColumnKind | undefined {
  if (NUMBER.test(type)) return 'number';
  if (TIME.test(type)) return 'time';
  if (type === 'uuid') return 'uuid';
  return TEXT.test(type) ? 'exact' : undefined;
}
