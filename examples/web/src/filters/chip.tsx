import type { ButtonHTMLAttributes, ReactElement } from 'react';
import { goTo, type View, viewVar } from '../view.ts';

export interface Choice {
  value: string;
  label?: string;
  count?: number;
}

type ChipProps = Choice & { setting: keyof View } & ButtonHTMLAttributes<HTMLButtonElement>;

/** Turns one filter on or off. */
export function Chip({ setting, value, label, count, ...button }: ChipProps): ReactElement {
  const on = viewVar()[setting] === value;
  const toggle = (): void => goTo({ [setting]: on ? '' : value });
  return (
    <button type="button" {...button} aria-pressed={on} onClick={toggle}>
      <bdi>{label ?? value}</bdi> <small>{count?.toLocaleString('en')}</small>
    </button>
  );
}
