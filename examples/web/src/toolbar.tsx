import { type FormEvent, type ReactElement, useEffect, useState } from 'react';
import { formatDistance } from './format.ts';
import { ORDERS, POINT_PATTERN, searchOf } from './search.ts';
import { goTo, linkTo, type View } from './view.ts';

const TYPING_PAUSE_MS = 250;
const RADII_METERS = [1000, 5000, 25_000, 100_000];

function NameSearch({ name }: { name: string }): ReactElement {
  // What has been typed but not yet searched for.
  const [draft, setDraft] = useState<string>();

  useEffect(() => {
    if (draft === undefined) return undefined;
    const timer = setTimeout(() => location.replace(linkTo({ name: draft })), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  if (draft === name) setDraft(undefined);

  return (
    <input
      type="search"
      aria-label="Search by name"
      placeholder="Search by name"
      value={draft ?? name}
      onChange={(event) => setDraft(event.target.value)}
    />
  );
}

function NearSearch({ near }: { near: string | undefined }): ReactElement {
  const [refusal, setRefusal] = useState<string>();

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    goTo({ near: String(new FormData(event.currentTarget).get('near')), order: '' });
  }

  function locate(): void {
    navigator.geolocation.getCurrentPosition(
      ({ coords: { latitude, longitude } }) =>
        goTo({ near: `${latitude.toFixed(4)}, ${longitude.toFixed(4)}`, order: '' }),
      (error) => setRefusal(error.message),
    );
  }

  return (
    <form onSubmit={submit}>
      <input
        name="near"
        aria-label="Near a point"
        placeholder="Near: latitude, longitude"
        title="A latitude and a longitude, such as 51.51, -0.13"
        pattern={POINT_PATTERN}
        defaultValue={near}
      />
      {near ? (
        <button type="button" onClick={() => goTo({ near: '', radius: '' })}>
          Anywhere
        </button>
      ) : (
        <button type="button" onClick={locate} disabled={refusal !== undefined} title={refusal}>
          {refusal === undefined ? 'Near me' : 'No location'}
        </button>
      )}
    </form>
  );
}

export function Toolbar({ view }: { view: View }): ReactElement {
  const { center, orderBy, radiusMeters } = searchOf(view);
  return (
    <search className="toolbar">
      <NameSearch name={view.name ?? ''} />
      <NearSearch key={view.near} near={view.near} />
      {center && (
        <select
          aria-label="Radius"
          value={radiusMeters}
          onChange={(event) => goTo({ radius: event.target.value })}
        >
          {RADII_METERS.map((meters) => (
            <option key={meters} value={meters}>
              {formatDistance(meters)}
            </option>
          ))}
        </select>
      )}
      <select
        aria-label="Order"
        value={orderBy ?? (center ? '' : 'SCORE_DESC')}
        onChange={(event) => goTo({ order: event.target.value })}
      >
        {center && <option value="">Nearest</option>}
        {Object.entries(ORDERS).map(([order, label]) => (
          <option key={order} value={order}>
            {label}
          </option>
        ))}
      </select>
    </search>
  );
}
