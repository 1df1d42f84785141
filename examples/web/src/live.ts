import {
  CombinedGraphQLErrors,
  type ErrorLike,
  makeVar,
  type OperationVariables,
  type TypedDocumentNode,
} from '@apollo/client';
import { useReactiveVar } from '@apollo/client/react';
import { useEffect, useState } from 'react';
import { client, connectionVar } from './client.ts';

export interface Live<Data> {
  data?: Data;
  error?: ErrorLike;
  /** Nothing has come for these variables yet. For a moment, `data` is that of the previous ones. */
  loading: boolean;
}

interface Received<Data> extends Omit<Live<Data>, 'loading'> {
  key?: string;
  subject?: string;
  extensions?: { stale?: boolean };
}

const KEEP_PREVIOUS_MS = 2000;

/** How many of the results on the screen are stale, or missing for the same reason. */
export const staleCountVar = makeVar(0);

const attemptVar = makeVar(0);

/** Starts every subscription again. */
export function retry(): void {
  attemptVar(attemptVar() + 1);
}

export function codeOf(error: ErrorLike | undefined): unknown {
  return CombinedGraphQLErrors.is(error) ? error.errors[0]?.extensions?.code : undefined;
}

/**
 * The latest result of a subscription. Without variables, it is skipped. Apollo's `useSubscription`
 * would do, except that it hides `extensions`, where the server says that a result is stale.
 * A result is worth showing for other variables only while `subject` stays the same.
 */
export function useLive<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables> | undefined,
  subject = JSON.stringify(variables),
): Live<Data> {
  const key = JSON.stringify(variables);
  const attempt = useReactiveVar(attemptVar);
  const [received, setReceived] = useState<Received<Data>>({});

  useEffect(() => {
    if (key === undefined) return setReceived({});
    const subscription = client
      // Each result is whole and current, so there is nothing for Apollo's cache to add.
      .subscribe({ query, variables: JSON.parse(key), fetchPolicy: 'no-cache', errorPolicy: 'all' })
      .subscribe((result) => setReceived({ ...(result as Received<Data>), key, subject }));
    return () => subscription.unsubscribe();
  }, [query, key, subject, attempt]);

  const stale = received.extensions?.stale || codeOf(received.error) === 'UNAVAILABLE';
  useEffect(() => {
    if (!stale) return undefined;
    staleCountVar(staleCountVar() + 1);
    return () => void staleCountVar(staleCountVar() - 1);
  }, [stale]);

  // The previous result stays so that typing does not flicker, but must not pass for the answer.
  const loading = received.key !== key;
  const lost = useReactiveVar(connectionVar) === 'lost';
  useEffect(() => {
    if (!loading) return undefined;
    const drop = (): void => setReceived((latest) => (latest.subject === subject ? latest : {}));
    const timer = setTimeout(drop, lost ? 0 : KEEP_PREVIOUS_MS);
    return () => clearTimeout(timer);
  }, [subject, loading, lost]);

  return { data: received.data, error: loading ? undefined : received.error, loading };
}
