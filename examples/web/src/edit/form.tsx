import { useReactiveVar } from '@apollo/client/react';
import {
  type FormEvent,
  type InputHTMLAttributes,
  type ReactElement,
  useEffect,
  useId,
  useRef,
} from 'react';
import { type Draft, setDraft, updateDraft } from './drafts.ts';
import { type Editable, FIELDS, isNumeric, LABELS } from './fields.ts';
import { save, tokenVar } from './save.ts';

interface InputProps extends InputHTMLAttributes<HTMLInputElement> {
  label: string;
  problem: string | undefined;
}

function Input({ label, problem, ...input }: InputProps): ReactElement {
  const problemId = useId();
  return (
    <div>
      <label>
        {label}
        <input {...input} aria-invalid={problem !== undefined} aria-describedby={problemId} />
      </label>
      <small id={problemId}>{problem}</small>
    </div>
  );
}

function Conflict({
  draft,
  fields,
  theirs,
}: { draft: Draft } & NonNullable<Draft['conflict']>): ReactElement {
  // Either choice starts again from their values of the disputed fields.
  const base = { ...draft.base, ...Object.fromEntries(fields.map((f) => [f, theirs[f]])) };
  const typed = { ...draft.typed };
  for (const field of fields) delete typed[field];
  return (
    <div className="conflict" role="alert" tabIndex={-1}>
      <b>Someone else changed this shop while you were editing it.</b>
      {fields.map((field) => (
        <p key={field}>
          {LABELS[field]} is now {theirs[field] === null ? 'empty' : `“${theirs[field]}”`}.
        </p>
      ))}
      <p className="actions">
        <button type="button" onClick={() => setDraft(base.id, { base, typed })}>
          Keep theirs
        </button>
        <button type="button" onClick={() => save({ ...draft, base }, theirs)}>
          Overwrite with mine
        </button>
      </p>
    </div>
  );
}

export function EditForm({ shop, draft }: { shop: Editable; draft: Draft }): ReactElement {
  const { base, typed, problems, conflict, saving } = draft;
  const token = useReactiveVar(tokenVar);
  const form = useRef<HTMLFormElement>(null);

  // What stopped a save takes the focus. A notice does so itself, so that Enter chooses nothing.
  useEffect(() => {
    if (!problems && !conflict) return;
    const cause = form.current?.querySelector<HTMLElement>('[aria-invalid=true], [role=alert]');
    cause?.focus();
    cause?.scrollIntoView({ block: 'center' });
  }, [problems, conflict]);

  // A button that had the focus is gone when the form opens, closes or settles a conflict.
  useEffect(() => {
    const page = form.current?.closest('article');
    if (document.activeElement === document.body) form.current?.querySelector('input')?.focus();
    return () => void (document.activeElement === document.body && page?.focus());
  }, [conflict]);

  function submit(event: FormEvent): void {
    event.preventDefault();
    // Just after a save, the live shop may be a moment behind.
    if (!saving) void save(draft, shop.version > base.version ? shop : base);
  }

  return (
    <form ref={form} className="edit" onSubmit={submit}>
      {FIELDS.map((field) => (
        <Input
          key={field}
          label={LABELS[field]}
          problem={problems?.[field]}
          // Not `type="number"`, which drops a comma and changes under the mouse wheel.
          inputMode={isNumeric(field) ? 'decimal' : 'text'}
          value={typed[field] ?? base[field] ?? ''}
          onChange={({ target }) =>
            updateDraft(shop.id, { typed: { ...typed, [field]: target.value } })
          }
        />
      ))}
      <Input
        label="Token"
        problem={problems?.token}
        type="password"
        placeholder="Printed by npm start"
        autoComplete="off"
        value={token}
        onChange={({ target }) => tokenVar(target.value)}
      />
      {conflict && <Conflict draft={draft} {...conflict} />}
      {problems?.form && (
        <p className="failure" role="alert" tabIndex={-1}>
          {problems.form}
        </p>
      )}
      <p className="actions">
        <button type="submit" className="primary" aria-disabled={saving}>
          {saving ? 'Saving…' : 'Save'}
        </button>
        <button type="button" onClick={() => setDraft(shop.id, undefined)}>
          Cancel
        </button>
      </p>
    </form>
  );
}
