import { useReactiveVar } from '@apollo/client/react';
import {
  type FormEvent,
  type InputHTMLAttributes,
  type ReactElement,
  useEffect,
  useId,
  useRef,
} from 'react';
import { conflicts, type Draft, rebase, setDraft } from './drafts.ts';
import { type Editable, FIELDS, type Field, isMultiline, isNumeric, LABELS } from './fields.ts';
import { save, tokenVar } from './save.ts';

interface InputProps extends InputHTMLAttributes<HTMLInputElement | HTMLTextAreaElement> {
  label: string;
  problem: string | undefined;
  multiline?: boolean;
}

function Input({ label, problem, multiline, ...input }: InputProps): ReactElement {
  const id = useId();
  const Control = multiline ? 'textarea' : 'input';
  return (
    <div>
      <label htmlFor={id}>{label}</label>
      <Control {...input} id={id} aria-invalid={!!problem} aria-describedby={`${id}-problem`} />
      <small id={`${id}-problem`}>{problem}</small>
    </div>
  );
}

function Conflict({ draft, fields }: { draft: Draft; fields: Field[] }): ReactElement {
  const { shop } = draft;
  const edits = { ...draft.edits };
  for (const field of fields) delete edits[field];

  function overwrite(): void {
    const mine = rebase(draft, fields);
    setDraft(shop.id, mine);
    void save(mine);
  }

  return (
    <div className="conflict" role="alert" tabIndex={-1}>
      <b>Someone else changed this shop while you were editing it.</b>
      {fields.map((field) => (
        <p key={field}>
          {LABELS[field]} is now {shop[field] === null ? 'empty' : `“${shop[field]}”`}.
        </p>
      ))}
      <p className="actions">
        <button type="button" onClick={() => setDraft(shop.id, { shop, edits })}>
          Keep theirs
        </button>
        <button type="button" onClick={overwrite}>
          Overwrite with mine
        </button>
      </p>
    </div>
  );
}

interface EditFormProps {
  stored: Draft;
  /** Null if the shop has been deleted, and undefined if it is not known. */
  live: Editable | null | undefined;
}

export function EditForm({ stored, live }: EditFormProps): ReactElement {
  // Just after a save, the live shop may be a moment behind.
  const draft = live && live.version >= stored.shop.version ? { ...stored, shop: live } : stored;
  const { shop, edits, problems, saving, failedAt } = draft;
  const disputed = saving || live === null ? [] : conflicts(draft);
  const token = useReactiveVar(tokenVar);
  const form = useRef<HTMLFormElement>(null);

  // What stopped a save takes the focus. A notice does so itself, so that Enter chooses nothing.
  useEffect(() => {
    if (!failedAt) return;
    const cause = form.current?.querySelector<HTMLElement>('[aria-invalid=true], [role=alert]');
    cause?.focus();
    cause?.scrollIntoView({ block: 'center' });
  }, [failedAt]);

  // A button that had the focus is gone when the form opens, closes or settles a conflict.
  useEffect(() => {
    const page = form.current?.closest('article');
    if (document.activeElement === document.body) form.current?.querySelector('input')?.focus();
    return () => void (document.activeElement === document.body && page?.focus());
  }, [disputed.length]);

  function type(field: Field, text: string): void {
    const edit = { from: shop[field], ...edits[field], text };
    setDraft(shop.id, {
      ...draft,
      edits: { ...edits, [field]: edit },
      problems: { ...problems, [field]: undefined },
    });
  }

  function typeToken(text: string): void {
    tokenVar(text);
    setDraft(shop.id, { ...draft, problems: { ...problems, token: undefined } });
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!saving) void save(draft);
  }

  return (
    <form ref={form} className="edit" onSubmit={submit}>
      {live === null && (
        <p className="failure" role="alert" tabIndex={-1}>
          This shop has been deleted. What you typed stays here for you to copy, until you cancel.
        </p>
      )}
      {FIELDS.map((field) => (
        <Input
          key={field}
          label={LABELS[field]}
          problem={problems?.[field]}
          multiline={isMultiline(field, shop)}
          // Not `type="number"`, which drops a comma and changes under the mouse wheel.
          inputMode={isNumeric(field) ? 'decimal' : 'text'}
          value={edits[field]?.text ?? shop[field] ?? ''}
          onChange={({ target }) => type(field, target.value)}
        />
      ))}
      <Input
        label="Token"
        problem={problems?.token}
        type="password"
        placeholder="Printed by npm start"
        autoComplete="off"
        value={token}
        onChange={({ target }) => typeToken(target.value)}
      />
      {disputed.length > 0 && <Conflict draft={draft} fields={disputed} />}
      {problems?.form && (
        <p className="failure" role="alert" tabIndex={-1}>
          {problems.form}
        </p>
      )}
      <p className="actions">
        <button type="submit" className="primary" aria-disabled={saving} disabled={live === null}>
          {saving ? 'Saving…' : 'Save'}
        </button>
        {/* A request that has been sent cannot be called back. */}
        <button type="button" disabled={saving} onClick={() => setDraft(shop.id, undefined)}>
          Cancel
        </button>
      </p>
    </form>
  );
}
