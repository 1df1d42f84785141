import {
  CombinedGraphQLErrors,
  type ErrorLike,
  ServerError,
  ServerParseError,
} from '@apollo/client';
import { useReactiveVar } from '@apollo/client/react';
import type { ReactElement } from 'react';
import { connectionVar, GRAPHQL_URL } from './client.ts';
import { retry, staleCountVar } from './live.ts';

const NO_ANSWER = `No answer from ${GRAPHQL_URL}. Is “npm start” running?`;

const WARNINGS: Record<string, string> = {
  Stale: 'The server cannot reach its database, so some of this may be out of date.',
  Offline: 'The connection was lost, so this may be out of date. Reconnecting…',
};

/** Whether all that is on the screen is current. */
function useStatus(): string {
  const connection = useReactiveVar(connectionVar);
  const open = useReactiveVar(staleCountVar) > 0 ? 'Stale' : 'Live';
  return { connecting: 'Connecting', lost: 'Offline', open }[connection];
}

export function Status(): ReactElement {
  const status = useStatus();
  return (
    <output className="status" aria-label="Status" data-status={status}>
      {status}
    </output>
  );
}

export function StatusWarning(): ReactElement {
  return <output className="banner">{WARNINGS[useStatus()]}</output>;
}

export function explain(error: ErrorLike): string {
  if (CombinedGraphQLErrors.is(error)) return error.errors[0]?.message ?? error.message;
  if (ServerError.is(error) || ServerParseError.is(error)) {
    return `The server, or a proxy in front of it, answered with status ${error.statusCode}.`;
  }
  if (error.name === 'TimeoutError') return 'The server did not answer in time.';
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
