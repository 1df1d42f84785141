/** Unsaved edits live outside the form, so that they outlast a look at another shop, or a reload. */
import { makeVar } from '@apollo/client';
import { type Editable, FIELDS, type Field, parse } from './fields.ts';

export type Problems = Partial<Record<Field | 'token' | 'form', string>>;

export interface Draft {
  /** The shop as the form last knew it. The live one takes its place when it is newer. */
  shop: Editable;
  /** The fields that were touched, each with the value that it showed until then. */
  edits: Partial<Record<Field, { text: string; from: Editable[Field] }>>;
  saving?: boolean;
  /** When a save last failed or was refused. */
  failedAt?: number;
  problems?: Problems;
}

type Drafts = Record<string, Draft>;

export const MAY_BE_SAVED = 'The changes may still be saved. If they are, the shop will show them.';

/** By shop id. */
export const draftsVar = makeVar<Drafts>(JSON.parse(sessionStorage.getItem('edits') ?? '{}'));

export function setDraft(id: string, draft: Draft | undefined): void {
  const { [id]: _old, ...others } = draftsVar();
  const drafts = draftsVar(draft ? { ...others, [id]: draft } : others);
  sessionStorage.setItem('edits', JSON.stringify(drafts));
}

export function updateDraft(id: string, changes: Partial<Draft>): void {
  const draft = draftsVar()[id];
  if (draft) setDraft(id, { ...draft, ...changes });
}

export function fail(id: string, problems: Problems): void {
  updateDraft(id, { problems, saving: false, failedAt: Date.now() });
}

/** The fields whose typed value differs from the shop's. */
export function changedFields({ shop, edits }: Draft): Field[] {
  return FIELDS.filter((field) => {
    const text = edits[field]?.text;
    return text !== undefined && text !== shop[field] && parse(field, text) !== shop[field];
  });
}

/** The changed fields that someone else has changed too. */
export function conflicts(draft: Draft): Field[] {
  return changedFields(draft).filter((field) => draft.edits[field]?.from !== draft.shop[field]);
}

/** Takes the shop's present values of these fields as seen, so that they are no longer in conflict. */
export function rebase(draft: Draft, fields: Field[]): Draft {
  const edits = { ...draft.edits };
  for (const field of fields) edits[field] &&= { ...edits[field], from: draft.shop[field] };
  return { ...draft, edits };
}

// Nobody would hear how a save ended if the page were closed or reloaded in the middle of it.
addEventListener('beforeunload', (event) => {
  if (Object.values(draftsVar()).some(({ saving }) => saving)) event.preventDefault();
});
for (const [id, { saving }] of Object.entries(draftsVar())) {
  if (saving) fail(id, { form: `The page was left before the server answered. ${MAY_BE_SAVED}` });
}
