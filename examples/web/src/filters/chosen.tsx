import { useQuery } from '@apollo/client/react';
import type { ReactElement } from 'react';
import { graphql } from '../generated/index.ts';
import { Icon } from '../icon.tsx';
import { goTo, viewVar } from '../view.ts';

const TYPE_NAME = graphql(`query TypeName($id: ID!) { shopType(id: $id) { id name } }`);

function remove(settings: string[]): void {
  const all = settings.includes('near') ? [...settings, 'radius'] : settings;
  goTo(Object.fromEntries(all.map((setting) => [setting, ''])));
  // The button that had the focus is about to go.
  document.querySelector<HTMLElement>('.list')?.focus({ preventScroll: true });
}

/** The filters that are on. Their chips may be scrolled out of sight, or gone for want of shops. */
export function ChosenFilters(): ReactElement | null {
  const { near, open, vouchers, type: id = '', city, tag } = viewVar();
  const type = useQuery(TYPE_NAME, { variables: { id }, skip: !id }).data?.shopType;
  const chosen = Object.entries({
    near: near && 'Nearby',
    open: open && 'Open now',
    vouchers: vouchers && 'Vouchers',
    type: id && (type?.name ?? 'Category'),
    city,
    tag,
  }).filter(([, label]) => label);
  if (chosen.length === 0) return null;
  return (
    <fieldset className="chosen" aria-label="Chosen filters">
      {chosen.map(([setting, label]) => (
        <button
          key={setting}
          type="button"
          aria-label={`Remove ${label}`}
          onClick={() => remove([setting])}
        >
          <bdi>{label}</bdi> <Icon name="close" />
        </button>
      ))}
      <button
        type="button"
        className="clear"
        onClick={() => remove(chosen.map(([setting]) => setting))}
      >
        Clear all
      </button>
    </fieldset>
  );
}
