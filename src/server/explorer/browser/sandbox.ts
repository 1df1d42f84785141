import { EXAMPLE_QUERY } from './example-query.ts';
import { SOCKET_URL } from './socket-url.ts';

/** Defined by Apollo's script, if that could be fetched. */
declare const EmbeddedSandbox: (new (options: object) => unknown) | undefined;

if (typeof EmbeddedSandbox === 'undefined') {
  document.querySelector('#offline')?.removeAttribute('hidden');
} else {
  new EmbeddedSandbox({
    target: '#explorer',
    initialEndpoint: new URL('graphql', location.href).href,
    initialSubscriptionEndpoint: SOCKET_URL,
    initialState: { document: EXAMPLE_QUERY, includeCookies: false },
    runTelemetry: false,
    allowDynamicStyles: false,
  });
}
