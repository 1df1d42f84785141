import type { ErrorLike } from '@apollo/client';
import type { ReactElement } from 'react';
import { GRAPHQL_URL } from './client.ts';

export function Failure({ error, retry }: { error: ErrorLike; retry?: () => void }): ReactElement {
  return (
    <p className="failure" role="alert">
      {/* That is how `fetch` says that it got no answer. */}
      {error instanceof TypeError
        ? `No answer from ${GRAPHQL_URL}. Is "npm start" running?`
        : error.message}
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </p>
  );
}
