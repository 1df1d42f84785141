/** What installing triggers involves in any database. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Rule, rule } from '../api/check.ts';
import { CacheBusyError } from '../api/errors.ts';

export interface TriggerStatus {
  /** `outdated` means that there are triggers, but not exactly those of this declaration. */
  readonly state: 'installed' | 'outdated' | 'missing';
  /** The triggers of this declaration that the database has, and those that it lacks. */
  readonly current: readonly string[];
  readonly missing: readonly string[];
  /** Those of another declaration. MySQL shows them only to an account with the TRIGGER privilege. */
  readonly outdated: readonly string[];
}

const LOCK_ATTEMPTS = 5;
const LOCK_PAUSE_MS = 1_000;

export const aWord: Rule = rule(
  'up to 24 lower-case letters, digits or underscores',
  (value) => typeof value === 'string' && /^[a-z0-9_]{1,24}$/.test(value),
);

/** `listed` are all the triggers that the database has under the declaration's prefix. */
export function statusOf(
  declared: readonly string[],
  current: readonly string[],
  listed: readonly string[],
): TriggerStatus {
  const missing = declared.filter((name) => !current.includes(name));
  const outdated = listed.filter((name) => !declared.includes(name));
  let state: TriggerStatus['state'] = 'outdated';
  if (missing.length + outdated.length === 0) state = 'installed';
  else if (current.length + outdated.length === 0) state = 'missing';
  return { state, current, missing, outdated };
}

/** Runs a statement that needs a table to itself. The pauses let other queries through. */
export async function inShortTries(
  run: () => Promise<unknown>,
  isLockTimeout: (error: unknown) => boolean,
): Promise<void> {
  for (let attempt = 1; attempt <= LOCK_ATTEMPTS; attempt++) {
    if (attempt > 1) await sleep(LOCK_PAUSE_MS);
    try {
      await run();
      return;
    } catch (error) {
      if (!isLockTimeout(error)) throw error;
    }
  }
  throw tableInUse();
}

export function tableInUse(): Error {
  return new CacheBusyError(
    'An open transaction is using a table whose triggers must change. Try again when it has ended.',
    LOCK_PAUSE_MS,
  );
}
