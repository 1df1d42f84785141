import { CombinedGraphQLErrors, type ErrorLike } from '@apollo/client';
import { useReactiveVar } from '@apollo/client/react';
import type { ReactElement } from 'react';
import { connectionVar, GRAPHQL_URL } from './client.ts';
import { retry, staleCountVar } from './live.ts';

const NO_ANSWER = `No answer from ${GRAPHQL_URL}. Is “npm start” running?`;

const STATUSES = {
  Connecting: 'Waiting for the server.',
  Live: 'Changes show as they happen.',
  Stale: 'The server cannot reach its database, so some of this may be out of date.',
  Offline: 'The connection was lost, so this may be out of date. Reconnecting…',
};

/** Whether all that is on the screen is current. */
export function Status(): ReactElement {
  const connection = useReactiveVar(connectionVar);
  const open = useReactiveVar(staleCountVar) > 0 ? 'Stale' : 'Live';
  const status = ({ connecting: 'Connecting', lost: 'Offline', open } as const)[connection];
  return (
    <output className="status" aria-label="Status" data-status={status} title={STATUSES[status]}>
      {status}
    </output>
  );
}

export function explain(error: ErrorLike): string {
  if (CombinedGraphQLErrors.is(error)) return error.errors[0]?.message ?? error.message;
  // That is how `fetch` says that it got no answer.
  return error instanceof TypeError ? NO_ANSWER : error.message;
}

export function Failure({ message }: { message: string }): ReactElement {
  return (
    <p className="failure" role="alert">
      {message}
      <button type="button" onClick={retry}>
        Try again
      </button>
    </p>
  );
}

/** Stands in for a result that has not come, and says so if it cannot. */
export function Loading(): ReactElement {
  if (useReactiveVar(connectionVar) === 'lost') return <Failure message={NO_ANSWER} />;
  return <p className="note loading">Loading…</p>;
}
