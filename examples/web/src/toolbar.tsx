import { type FormEvent, type ReactElement, useRef, useState } from 'react';
import { parsePoint } from './coordinates.ts';
import { Icon } from './icon.tsx';
import { around, ORDERS, type Search } from './search.ts';
import { goTo } from './view.ts';

const RADII_METERS = [1000, 5000, 25_000, 100_000];

export function SearchBox({ text }: { text: string }): ReactElement {
  const typed = useRef<string>();

  function type(name: string): void {
    // One search is one step of the history, so Back leads to the list from before it.
    goTo({ name }, typed.current === text ? 'replaceState' : 'pushState');
    typed.current = name;
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    const point = parsePoint(text);
    if (point) goTo({ ...around(point), name: '' }, 'replaceState');
  }

  return (
    <form className="search" onSubmit={submit}>
      <Icon name="search" />
      <input
        type="search"
        maxLength={255}
        aria-label="Search"
        placeholder="Search, or enter coordinates"
        value={text}
        onChange={(event) => type(event.target.value)}
        onBlur={() => {
          typed.current = undefined;
        }}
      />
    </form>
  );
}

export function NearMe({ on }: { on: boolean }): ReactElement {
  const [refusal, setRefusal] = useState<string>();

  function locate(): void {
    setRefusal(undefined);
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => goTo(around(coords)),
      ({ code, PERMISSION_DENIED }) =>
        setRefusal(code === PERMISSION_DENIED ? 'Location not allowed' : 'No location found'),
    );
  }

  return (
    <button
      type="button"
      aria-pressed={on}
      onClick={on ? () => goTo({ near: '', radius: '' }) : locate}
    >
      <Icon name="near" />
      {on ? 'Nearby' : (refusal ?? 'Near me')}
    </button>
  );
}

export function RadiusMenu({ text, radiusMeters }: Search): ReactElement {
  // A link may have any radius.
  const radii = [...new Set([...RADII_METERS, radiusMeters])].sort((a, b) => a - b);
  return (
    <select
      aria-label="Radius"
      value={radiusMeters}
      onChange={(event) => goTo({ radius: event.target.value })}
    >
      {radii.map((meters) => (
        <option key={meters} value={meters}>
          {text ? 'About' : 'Within'} {meters < 1000 ? `${meters} m` : `${meters / 1000} km`}
        </option>
      ))}
    </select>
  );
}

export function OrderMenu({ text, center, orderBy }: Search): ReactElement {
  const natural = text ? 'Best match' : center && 'Nearest';
  return (
    <select
      aria-label="Order"
      value={orderBy ?? (natural ? '' : 'SCORE_DESC')}
      onChange={(event) => goTo({ order: event.target.value })}
    >
      {natural && <option value="">{natural}</option>}
      {Object.entries(ORDERS).map(([order, label]) => (
        <option key={order} value={order}>
          {label}
        </option>
      ))}
    </select>
  );
}
