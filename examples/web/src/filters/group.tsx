import { type ReactElement, useRef, useState } from 'react';
import type { View } from '../view.ts';
import { Chip, type Choice } from './chip.tsx';

const MAX_CHIPS = 8;

interface GroupProps {
  name: string;
  setting: keyof View;
  choices: Choice[] | undefined;
}

/** The commonest values of a filter, and a dialog with all of them. */
export function Group({ name, setting, choices = [] }: GroupProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  /** Undefined while the dialog is closed. */
  const [typed, setTyped] = useState<string>();
  const matches = ({ label, value }: Choice): boolean =>
    typed !== undefined && (label ?? value).toLowerCase().includes(typed.trim().toLowerCase());

  function open(): void {
    setTyped('');
    dialog.current?.showModal();
  }

  return (
    <fieldset aria-label={name}>
      {choices.slice(0, MAX_CHIPS).map((choice) => (
        <Chip key={choice.value} setting={setting} tabIndex={-1} {...choice} />
      ))}
      {choices.length > MAX_CHIPS && (
        <button type="button" tabIndex={-1} aria-label={`More ${name}`} onClick={open}>
          More…
        </button>
      )}
      {/* Its keys are its own: Escape must not also close the open shop. */}
      <dialog
        ref={dialog}
        aria-label={`All ${name}`}
        onClose={() => setTyped(undefined)}
        onKeyDown={(event) => event.stopPropagation()}
      >
        <input
          aria-label={`Find ${name}`}
          placeholder={`Find ${name}`}
          value={typed ?? ''}
          onChange={({ target }) => setTyped(target.value)}
        />
        {/* Submitting this form closes the dialog. */}
        <form method="dialog">
          <button type="submit">Close</button>
          {choices.filter(matches).map((choice) => (
            <Chip key={choice.value} setting={setting} type="submit" {...choice} />
          ))}
        </form>
      </dialog>
    </fieldset>
  );
}
