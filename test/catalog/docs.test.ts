import { readFileSync } from 'node:fs';
import { Kind, parse, visit } from 'graphql';
import { expect, it, onTestFinished } from 'vitest';
import { typeDefs } from '../../src/catalog/index.ts';
import { MAX_RANKED } from '../../src/catalog/search/candidates.ts';
import { packagePath } from '../../src/package-root.ts';
import { createFleet } from '../support/catalog.ts';

it.each(['api', 'search'])('answers each example of docs/%s.md as the page shows', async (name) => {
  const page = readFileSync(packagePath(`docs/${name}.md`), 'utf8');
  const examples = [...page.matchAll(/```graphql\n([^`]*)```\s*```json\n([^`]*)```/g)];
  expect(examples).toHaveLength(page.match(/```graphql/g)?.length as number);
  const fleet = await createFleet({ shops: 1_000 });
  onTestFinished(() => fleet.close());
  const api = await fleet.start();

  for (const [, query = '', shown = ''] of examples) {
    const { data, errors } = await api.ask(query);
    expect({ data, errors }, query).toEqual(JSON.parse(shown));
  }
});

it('says in the schema how many matches a search ranks', () => {
  expect(new Set(typeDefs.match(/(?<=past the best )\d+/g))).toEqual(new Set([`${MAX_RANKED}`]));
});

it('describes every type, field, argument and enum value of the schema', () => {
  const undescribed: string[] = [];
  visit(parse(typeDefs), {
    enter(node) {
      const isDefinition = node.kind !== Kind.DOCUMENT && node.kind.endsWith('Definition');
      if (isDefinition && 'name' in node && !('description' in node && node.description)) {
        undescribed.push(`${node.name?.value}`);
      }
    },
  });
  expect(undescribed).toEqual([]);
});
