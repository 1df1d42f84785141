import { ratesBetween } from '../rates.ts';
import type { Snapshot } from '../snapshot.ts';
import { type Moment, mountCharts } from './charts.ts';
import { byId } from './elements.ts';
import { showState } from './tables.ts';

const POLL_MS = 1000;
const TIMEOUT_MS = 5000;
const KEPT_MOMENTS = 300;

const moments: Moment[] = [];
const drawCharts = mountCharts(moments);
let previous: Snapshot | undefined;

// The token lives in this entry of the tab's history. So it survives a reload, but is not in the
// address bar, nor in storage, which Apollo's script on the Sandbox page could read.
function storedToken(): string | undefined {
  return history.state?.token;
}

function storeToken(token: string | undefined): void {
  history.replaceState({ token }, '', location.pathname);
}

function showNotice(text: string): void {
  Object.assign(byId('notice'), { textContent: text, hidden: !text });
}

function showSignedIn(signedIn: boolean): void {
  byId('sign-in').hidden = signedIn;
  byId('panels').hidden = !signedIn;
}

function show(snapshot: Snapshot): void {
  // Another process's counters have nothing to do with those before.
  if (previous?.instance === snapshot.instance && previous.uptimeMs < snapshot.uptimeMs) {
    moments.push({ epochSeconds: Date.now() / 1000, ...ratesBetween(previous, snapshot) });
    if (moments.length > KEPT_MOMENTS) moments.shift();
  } else {
    moments.length = 0;
  }
  previous = snapshot;
  showNotice('');
  showSignedIn(true);
  showState(snapshot);
  drawCharts();
}

function refuseToken(): void {
  storeToken(undefined);
  showSignedIn(false);
  showNotice('The server did not accept that token.');
}

async function refresh(token: string): Promise<void> {
  // A header cannot carry anything else, and `fetch` would fail as if the server were down.
  if (!/^[ -~]+$/.test(token)) return refuseToken();
  try {
    const response = await fetch('dashboard/data', {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) show(await response.json());
    else if (response.status === 401 || response.status === 403) refuseToken();
    else showNotice(`The server answered with status ${response.status}. Trying again.`);
  } catch {
    byId('health').replaceChildren();
    showNotice('The server does not answer. Trying again.');
  }
}

byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  const input = byId<HTMLInputElement>('token');
  storeToken(input.value.trim());
  input.value = '';
});

for (;;) {
  // In a link that someone typed, a plus is part of a base64 token and not a space.
  const linked = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (linked) storeToken(linked);
  const token = storedToken();
  if (token) await refresh(token);
  else showSignedIn(false);
  await new Promise((resolve) => setTimeout(resolve, token ? POLL_MS : POLL_MS / 10));
}
