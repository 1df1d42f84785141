/** Unsaved edits live outside the form, so that they outlast a look at another shop, or a reload. */
import { makeVar } from '@apollo/client';
import type { Editable, Field } from './fields.ts';

export type Problems = Partial<Record<Field | 'token' | 'form', string>>;

export interface Draft {
  /** The shop as it was when the editing began. */
  base: Editable;
  typed: Partial<Record<Field, string>>;
  saving?: boolean;
  problems?: Problems;
  /** Someone else has changed these fields too. */
  conflict?: { fields: Field[]; theirs: Editable };
}

/** By shop id. */
export const draftsVar = makeVar<Record<string, Draft | undefined>>(
  JSON.parse(sessionStorage.getItem('drafts') ?? '{}'),
);

export function setDraft(id: string, draft: Draft | undefined): void {
  const drafts = draftsVar({ ...draftsVar(), [id]: draft });
  const stored = JSON.stringify(drafts, (key, value) => (key === 'saving' ? undefined : value));
  sessionStorage.setItem('drafts', stored);
}

/** Changes a draft, unless it has been discarded meanwhile. */
export function updateDraft(id: string, changes: Partial<Draft>): void {
  const draft = draftsVar()[id];
  if (draft) setDraft(id, { ...draft, ...changes });
}
