/** Signs in and out, and asks for a snapshot each second. */
import { Timeline } from '../rates.ts';
import type { Snapshot } from '../snapshot.ts';
import { clearOutcome } from './actions.ts';
import { ask, messageOf, Refusal } from './api.ts';
import { mountCharts } from './charts.ts';
import { byId } from './elements.ts';
import { clearState, showState } from './tables.ts';
import { forgetToken, storedToken, storeToken } from './token.ts';

const POLL_MS = 1000;

const timeline = new Timeline();
const drawCharts = mountCharts(timeline.moments);

function showNotice(text: string): void {
  const notice = byId('notice');
  // A screen reader would read it out again.
  if (notice.textContent !== text) Object.assign(notice, { textContent: text, hidden: !text });
}

function showSignedIn(signedIn: boolean): void {
  byId('sign-in').hidden = signedIn;
  byId('sign-out').hidden = byId('panels').hidden = !signedIn;
}

function show(snapshot: Snapshot): void {
  timeline.add(snapshot, Date.now() / 1000);
  showNotice('');
  showSignedIn(true);
  showState(snapshot);
  drawCharts();
}

function showGap(notice: string): void {
  timeline.addGap(Date.now() / 1000);
  showNotice(notice);
  clearState();
  drawCharts();
}

function signOut(notice = ''): void {
  forgetToken();
  showGap(notice);
  clearOutcome();
  showSignedIn(false);
}

async function refresh(token: string): Promise<void> {
  const answer = await ask<Snapshot>('dashboard/data').catch((error: Error) => error);
  if (storedToken() !== token) return;
  if (!(answer instanceof Error)) show(answer);
  else if (answer instanceof Refusal && [401, 403].includes(answer.status)) signOut(answer.message);
  else showGap(`${messageOf(answer)} Trying again.`);
}

byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  const input = byId<HTMLInputElement>('token');
  storeToken(input.value);
  input.value = '';
});
byId('sign-out').addEventListener('click', () => signOut());
// Back can bring the page up as it was left, though the tab has signed out since.
addEventListener('pageshow', () => {
  if (!storedToken() && byId('sign-in').hidden) signOut();
});

for (;;) {
  // In a link that someone typed, a plus is part of a base64 token and not a space.
  const linked = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (linked) {
    storeToken(linked);
    history.replaceState(null, '', location.pathname);
  }
  const token = storedToken();
  if (token) await refresh(token);
  await new Promise((resolve) => setTimeout(resolve, storedToken() ? POLL_MS : POLL_MS / 10));
}
