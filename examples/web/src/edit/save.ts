import { type ErrorLike, makeVar } from '@apollo/client';
import { client } from '../client.ts';
import type { UpdateShopMutation } from '../generated/graphql.ts';
import { graphql } from '../generated/index.ts';
import { codeOf } from '../live.ts';
import { explain } from '../status.tsx';
import {
  changedFields,
  conflicts,
  type Draft,
  draftsVar,
  fail,
  MAY_BE_SAVED,
  type Problems,
  rebase,
  setDraft,
  updateDraft,
} from './drafts.ts';
import { type Editable, FIELDS, LABELS, NUMBER_HINTS, parse } from './fields.ts';

const UPDATE_SHOP = graphql(`
  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int!) {
    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {
      shop { ...EditableShop }
      userErrors { code field message }
    }
  }
`);

const TIMEOUT_MS = 15_000;
const WHICH_TOKEN = 'Use the one that “npm start” printed, or the server’s ADMIN_TOKEN.';

/** Kept in memory only, and sent with nothing but the mutation. */
export const tokenVar = makeVar('');

/** Sends the fields that were changed. What others changed in other fields stays. */
export async function save(draft: Draft): Promise<void> {
  const { id, version } = draft.shop;
  const changes = changedFields(draft).map(
    (field) => [field, parse(field, draft.edits[field]?.text ?? '')] as const,
  );
  // Text that equals the shop's is no change, but only the server knows that the shop is current.
  if (Object.keys(draft.edits).length === 0) return finish(draft, draft.shop);

  const token = tokenVar().trim();
  const problems: Problems = {};
  for (const [field, value] of changes)
    if (value === undefined) problems[field] = NUMBER_HINTS[field];
  // `fetch` throws on a header with other characters, as if the server were down.
  if (!/^[ -~]+$/.test(token)) {
    problems.token = `${token ? 'No token has such characters' : 'Saving needs a token'}. ${WHICH_TOKEN}`;
  }
  if (Object.keys(problems).length > 0 || conflicts(draft).length > 0) return fail(id, problems);

  updateDraft(id, { saving: true, problems: undefined, failedAt: undefined });
  try {
    const { data } = await client.mutate({
      mutation: UPDATE_SHOP,
      variables: { id, input: Object.fromEntries(changes), expectedVersion: version },
      context: {
        headers: { authorization: `Bearer ${token}` },
        fetchOptions: { signal: AbortSignal.timeout(TIMEOUT_MS) },
      },
    });
    const { shop, userErrors = [] } = data?.updateShop ?? {};
    if (!shop) return fail(id, problemsOf(userErrors));
    if (userErrors[0]?.code !== 'VERSION_CONFLICT') return finish(draft, shop);
    // The shop has changed, but perhaps in other fields.
    updateDraft(id, { shop });
    await save({ ...draft, shop });
  } catch (error) {
    fail(id, problemOf(error as ErrorLike));
  }
}

/** Closes the form, unless more was typed while `sent` was being saved. */
function finish(sent: Draft, shop: Editable): void {
  const edits = { ...draftsVar()[shop.id]?.edits };
  for (const field of FIELDS)
    if (edits[field]?.text === sent.edits[field]?.text) delete edits[field];
  const rest = rebase({ shop, edits }, changedFields(sent));
  setDraft(shop.id, Object.keys(edits).length > 0 ? rest : undefined);
}

/** Puts each message beside its field, and the field's label in place of its name in the API. */
function problemsOf(userErrors: UpdateShopMutation['updateShop']['userErrors']): Problems {
  return Object.fromEntries(
    userErrors.map(({ field: path, message }) => {
      const field = FIELDS.find((name) => name === path?.[1]);
      return field ? [field, message.replace(field, LABELS[field])] : ['form', message];
    }),
  );
}

function problemOf(error: ErrorLike): Problems {
  const code = codeOf(error);
  if (code === 'UNAUTHENTICATED' || code === 'FORBIDDEN') {
    return { token: `${explain(error)} ${WHICH_TOKEN}` };
  }
  // Without a code, the answer was lost, and the request may not have been.
  return { form: code ? explain(error) : `${explain(error)} ${MAY_BE_SAVED}` };
}
