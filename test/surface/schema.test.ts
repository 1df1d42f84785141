import { readdirSync, readFileSync } from 'node:fs';
import { buildSchema, findBreakingChanges } from 'graphql';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/package-root.ts';

const FIXTURES = 'test/surface/fixtures';

const schemaIn = (...folder: string[]) =>
  buildSchema(readFileSync(packagePath(...folder, 'schema.graphql'), 'utf8'));

it.each(readdirSync(packagePath(FIXTURES)))('the schema breaks no client of %s', (version) => {
  expect(findBreakingChanges(schemaIn(FIXTURES, version), schemaIn())).toEqual([]);
});
