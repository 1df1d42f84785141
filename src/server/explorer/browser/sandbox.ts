import { forgetToken } from '../../dashboard/browser/token.ts';
import { EXAMPLE_QUERY } from './example-query.ts';
import { SOCKET_URL } from './socket-url.ts';
import { forgetHeaders } from './storage.ts';

const SCRIPT =
  'https://embeddable-sandbox.cdn.apollographql.com/v2/embeddable-sandbox.umd.production.min.js';
const PATIENCE_MS = 3_000;

/** Defined by Apollo's script. */
declare const EmbeddedSandbox: new (options: object) => unknown;

const offline = document.querySelector('#offline') as HTMLElement;
const offerGraphiql = (): void => offline.removeAttribute('hidden');
const timer = setTimeout(offerGraphiql, PATIENCE_MS);

function openSandbox(): void {
  new EmbeddedSandbox({
    target: '#explorer',
    initialEndpoint: new URL('graphql', location.href).href,
    initialSubscriptionEndpoint: SOCKET_URL,
    initialState: { document: EXAMPLE_QUERY, includeCookies: false },
    runTelemetry: false,
    allowDynamicStyles: false,
  });
  clearTimeout(timer);
  offline.remove();
}

// Apollo's script could read the dashboard's token, so this page signs its tab out: now, and when
// Back wakes it up. GraphiQL links to it in another tab.
forgetToken();
for (const event of ['resume', 'pageshow']) addEventListener(event, forgetToken, { capture: true });
forgetHeaders();
// A script tag in the page would keep this one from running for as long as the CDN hung.
const script = { src: SCRIPT, onload: openSandbox, onerror: offerGraphiql };
document.head.append(Object.assign(document.createElement('script'), script));
