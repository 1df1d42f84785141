/**
 * Turns rows of the inbox into the names of a record. A trigger writes its table, the id of its
 * install, the row before and after as text, and the columns that changed:
 *
 *     ["shops","8c1f…",{"id":"7","sold":"4"},{"id":"7","sold":"5"},["sold"]]
 *
 * Bytes are `["hex"]`, and `false` is unknown. With only the first two, anything in the table may have changed.
 * Release 0.2's triggers wrote `{"keys":{"shop":["7"]},"tags":["shops"],"caches":["shopList"]}`.
 * Any other row means that everything may have changed.
 */
import { isUtf8 } from 'node:buffer';
import { bytesOf, RECORD_BYTES } from '../../ports.ts';
import { aliasesOfEqualTexts, plainAliasesOf } from '../../protocol/aliases.ts';
import { keyName, tagNames, wholeName } from '../../protocol/names.ts';
import { cascadesOf, encodeChanges } from '../../rows/record.ts';
import { spell } from '../../rows/spelling.ts';
import type { Row, RowChange, Schemas } from '../../rows/types.ts';
import { type Catalog, type Column, findColumn, type Install } from './catalog.ts';
import { type RowName, rowNamesOf } from './declaration.ts';

/** An instance's view of the watched tables. */
export interface View {
  readonly catalog: Catalog;
  readonly schemas: Schemas;
}

/** Leaves room for keys and tags, and for the escapes that a record's JSON adds. */
const CHANGES_BYTES = RECORD_BYTES / 2;
const NAMED_BYTES = RECORD_BYTES / 8;

type Texts = Record<string, string | null | false | [hex: string | null]> | null;

/** With the space that MySQL would put there, so that the first two members of any row have one length. */
export function wholeTableRow(table: string, installId: string): string {
  return `[${JSON.stringify(table)}, "${installId}"]`;
}

export class Report {
  /** Set by a row whose install the view lacks. A newer view may have it. */
  hasUnknownInstall = false;

  readonly #view: View;
  readonly #changes: RowChange[] = [];
  readonly #wholeTables = new Set<string>();
  /** By cache, its keys as they are in names. `*` is the whole cache. */
  readonly #keys = new Map<string, Set<string>>();
  readonly #tags = new Set<string>();
  #isEverything = false;

  constructor(view: View) {
    this.#view = view;
  }

  /** Undefined means everything. */
  names(): string[] | undefined {
    if (this.#isEverything || bytesOf([...this.#tags]) > NAMED_BYTES) return undefined;
    const keys = [...this.#keys].flatMap(([cache, texts]) => {
      const names = [...texts].map((text) => keyName(cache, text));
      return bytesOf(names) <= NAMED_BYTES / this.#keys.size ? names : wholeName(cache);
    });
    const { schemas } = this.#view;
    const changes = encodeChanges(schemas, this.#changes, [...this.#wholeTables], CHANGES_BYTES);
    return [...changes, ...keys, ...this.#tags];
  }

  addRow(text: string | null): void {
    try {
      const row = JSON.parse(text ?? '');
      if (Array.isArray(row)) this.#addReported(...(row as [string, string]));
      else if (row.constructor === Object) this.#addNamed(row);
      else this.#isEverything = true;
    } catch {
      this.#isEverything = true;
    }
  }

  /** Anything may have changed in it, and in the tables that it cascades to. */
  addTable(table: string): void {
    if (this.#wholeTables.has(table)) return;
    this.#wholeTables.add(table);
    for (const { declaration } of this.#installsOn(table)) {
      for (const name of rowNamesOf(declaration)) this.#addName(table, name, {});
    }
    for (const child of this.#view.schemas.get(table)?.cascades ?? []) this.addTable(child.table);
  }

  #addReported(table: string, id: string, was?: Texts, is?: Texts, changed?: unknown[]): void {
    const install = this.#installsOn(table).find((each) => each.id === id);
    if (!install) {
      this.hasUnknownInstall = true;
      this.#isEverything = true;
    } else if (was || is) {
      const [before, after] = [was, is].map((texts) => this.#rowOf(table, texts));
      const columns = changed?.filter((column) => typeof column === 'string');
      const change = { table, before, after, changed: columns };
      this.#changes.push(change);
      this.#addNamesOf(change, [install]);
      this.#addCascadedNames(change, false);
    } else {
      this.addTable(table);
    }
  }

  #rowOf(table: string, texts: Texts | undefined): Row | undefined {
    if (!texts) return undefined;
    const row: Record<string, unknown> = {};
    for (const [name, given] of Object.entries(texts)) {
      const text = Array.isArray(given) ? textOfHex(given[0]) : given;
      const isBoolean = this.#column(table, name)?.type === 'boolean' && text !== null;
      if (text !== false) row[name] = isBoolean ? text === 't' : text;
    }
    return row;
  }

  /** Of a row that a cascade changes, only the foreign key is known, and further down nothing. */
  #addCascadedNames(change: RowChange, isCascaded: boolean): void {
    const schema = this.#view.schemas.get(change.table);
    for (const child of schema ? cascadesOf(schema, change) : []) {
      if (isCascaded) {
        this.addTable(child.table);
      } else {
        this.#addNamesOf(child, this.#installsOn(child.table));
        this.#addCascadedNames(child, true);
      }
    }
  }

  #addNamesOf({ table, before, after, changed }: RowChange, installs: readonly Install[]): void {
    const isChanged = (name: string): boolean =>
      changed?.some((column) => column.toLowerCase() === name.toLowerCase()) ?? true;
    for (const name of installs.flatMap(({ declaration }) => rowNamesOf(declaration))) {
      if (before && after && name.when && !name.when.some(isChanged)) continue;
      for (const row of [before, after]) if (row) this.#addName(table, name, row);
    }
  }

  #addName(table: string, { cache, template, columns }: RowName, row: Row): void {
    let texts = template && [''];
    for (const part of template ?? []) {
      const column = typeof part === 'string' ? undefined : this.#column(table, part.column);
      const parts = typeof part === 'string' ? [part] : column && spellingsOf(column, row);
      texts = parts && texts?.flatMap((start) => parts.map((end) => start + end));
    }
    const kinds = columns
      .flatMap((name) => this.#column(table, name) ?? [])
      .flatMap(({ kind, type }) => (/char|text|enum|uuid/.test(type) ? [kind] : []));
    if (!texts) this.#add(cache, undefined);
    for (const text of tagNames('inbox', texts ?? [])) {
      this.#add(cache, [text, ...plainAliasesOf(text)]);
      if (kinds.length === 0) continue;
      const aliases = aliasesOfEqualTexts(text, !kinds.includes(undefined));
      if (aliases || !kinds.every((kind) => kind === 'exact')) this.#add(cache, aliases);
    }
  }

  #addNamed({ keys, tags, caches, ...unknown }: Record<string, unknown>): void {
    if (Object.keys(unknown).length > 0) throw new TypeError('unknown member');
    for (const [cache, list] of Object.entries(keys ?? {})) this.#add(cache, textsIn(list));
    this.#add(undefined, textsIn(tags));
    for (const cache of textsIn(caches)) this.#add(cache, undefined);
  }

  /** Adds keys of a cache, or else tags. Without `texts`, it could be any. */
  #add(cache: string | undefined, texts: readonly string[] | undefined): void {
    if (cache === undefined && !texts) this.#isEverything = true;
    const set = cache === undefined ? this.#tags : (this.#keys.get(cache) ?? new Set());
    if (cache !== undefined) this.#keys.set(cache, set);
    for (const text of texts ?? ['*']) set.add(text);
  }

  #installsOn(table: string): Install[] {
    return this.#view.catalog.installs.filter((install) => install.table === table);
  }

  #column(table: string, name: string): Column | undefined {
    return findColumn(this.#view.catalog.tables.get(table), name);
  }
}

/** Each way in which a driver or an ORM may spell the value. Undefined if it is unknown. */
function spellingsOf({ name, type, kind }: Column, row: Row): string[] | undefined {
  const value = row[name];
  if (value === undefined) return undefined;
  if (value === null) return [];
  const text = String(value);
  const spellings = [text];
  if (/^(?:boolean|tinyint\(1\)|bit\(1\))/.test(type)) {
    const isTrue = !['false', '0', '\0'].includes(text);
    spellings.push(String(isTrue), String(Number(isTrue)));
  } else if (kind === 'number' || /^(?:float|real|double)/.test(type)) {
    // Without a decimal's last zeros, or the first ones of ZEROFILL.
    spellings.push(String(Number(text)));
  } else if (/^(?:date|timestamp)/.test(type)) {
    const ms = spell('time', text);
    if (typeof ms === 'number') spellings.push(new Date(ms).toISOString());
  } else if (/^character\(/.test(type)) {
    spellings.push(text.trimEnd());
  }
  return spellings;
}

function textOfHex(hex: string | null): string | null | false {
  if (hex === null) return null;
  const bytes = Buffer.from(hex, 'hex');
  return isUtf8(bytes) && bytes.toString();
}

function textsIn(list: unknown): string[] {
  const texts = ((list ?? []) as unknown[]).flatMap((item) => {
    // A larger number was rounded when it was parsed, and would name another key.
    if (typeof item === 'string' || Number.isSafeInteger(item)) return `${item}`;
    if (item === null) return [];
    throw new TypeError('not a key');
  });
  return tagNames('inbox', texts);
}
