import { type ErrorLike, makeVar } from '@apollo/client';
import { client } from '../client.ts';
import type { UserError } from '../generated/graphql.ts';
import { graphql } from '../generated/index.ts';
import { codeOf } from '../live.ts';
import { explain } from '../status.tsx';
import { type Draft, draftsVar, type Problems, setDraft, updateDraft } from './drafts.ts';
import { type Editable, FIELDS, LABELS, parse } from './fields.ts';

const UPDATE_SHOP = graphql(`
  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int!) {
    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {
      shop { ...EditableShop }
      userErrors { code field message }
    }
  }
`);

const NOT_A_NUMBER = 'Write a number such as 4.5 or 12,50, with no mark between thousands.';
const WHICH_TOKEN = 'Use the one that “npm start” printed, or the server’s ADMIN_TOKEN.';

/** Kept in memory only, and sent with nothing but the mutation. */
export const tokenVar = makeVar('');

/**
 * Sends the fields that differ from the draft's base. `current` is the latest version known: what
 * others changed in other fields stays, and a field that both changed is a conflict.
 */
export async function save(draft: Draft, current: Editable): Promise<void> {
  const { id } = current;
  const changes = FIELDS.flatMap((field) => {
    const text = draft.typed[field];
    if (text === undefined || text === draft.base[field]) return [];
    const value = parse(field, text);
    return value === draft.base[field] || value === current[field] ? [] : [[field, value] as const];
  });
  if (changes.length === 0) return finish(draft, current);

  const token = tokenVar().trim();
  const problems: Problems = {};
  for (const [field, value] of changes) if (value === undefined) problems[field] = NOT_A_NUMBER;
  // `fetch` throws on a header with other characters, as if the server were down.
  if (!/^[ -~]+$/.test(token)) {
    problems.token = `${token ? 'No token has such characters' : 'Saving needs a token'}. ${WHICH_TOKEN}`;
  }
  if (Object.keys(problems).length > 0) return updateDraft(id, { problems, saving: false });

  const fields = changes.map(([field]) => field).filter((f) => current[f] !== draft.base[f]);
  const conflict = fields.length > 0 ? { fields, theirs: current } : undefined;
  updateDraft(id, { problems: undefined, conflict, saving: !conflict });
  if (conflict) return;

  try {
    const { data } = await client.mutate({
      mutation: UPDATE_SHOP,
      variables: { id, input: Object.fromEntries(changes), expectedVersion: current.version },
      context: { headers: { authorization: `Bearer ${token}` } },
    });
    const { shop, userErrors = [] } = data?.updateShop ?? {};
    if (!shop) updateDraft(id, { problems: problemsOf(userErrors), saving: false });
    else if (userErrors[0]?.code === 'VERSION_CONFLICT') await save(draft, shop);
    else finish(draft, shop);
  } catch (error) {
    updateDraft(id, { problems: problemOf(error as ErrorLike), saving: false });
  }
}

/** Closes the form, unless more was typed while `sent` was being saved. */
function finish(sent: Draft, saved: Editable): void {
  const typed = draftsVar()[saved.id]?.typed ?? {};
  const later = FIELDS.filter((field) => field in typed && typed[field] !== sent.typed[field]);
  const rest = Object.fromEntries(later.map((field) => [field, typed[field]]));
  setDraft(saved.id, later.length > 0 ? { base: saved, typed: rest } : undefined);
}

/** Puts each message beside its field, and the field's label in place of its name in the API. */
function problemsOf(userErrors: UserError[]): Problems {
  return Object.fromEntries(
    userErrors.map(({ field: path, message }) => {
      const field = FIELDS.find((name) => name === path?.[1]);
      return field ? [field, message.replace(field, LABELS[field])] : ['form', message];
    }),
  );
}

function problemOf(error: ErrorLike): Problems {
  const code = codeOf(error);
  const refused = code === 'UNAUTHENTICATED' || code === 'FORBIDDEN';
  return refused ? { token: `${explain(error)} ${WHICH_TOKEN}` } : { form: explain(error) };
}
