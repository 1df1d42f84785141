import type { Cluster } from 'ioredis';
import { invalid } from '../../api/check.ts';
import type { Events } from '../../observe/events.ts';
import type { ClientStats } from '../../observe/stats.ts';
import { repeat, within } from '../../runtime/timers.ts';
import { systemClock } from '../system-clock.ts';
import { isFailedSelect, type RedisClient, sameAddress } from './connect.ts';
import { Refusals } from './refusals.ts';

const PING_EVERY_MS = 200;
/** Redis is probed on each new connection, and again this often while it refuses something. */
const PROBE_EVERY_MS = 2_000;
const CONNECT_WAIT_MS = 2_000;
/** Nothing can stand in for the log, so its commands get more time than a lookup does. */
const REQUIRED_TIMEOUT_MS = 2_000;
/** This many failures in a row open the breaker, and this many pings in a row close it. */
const STREAK = 2;

/**
 * The connection to Redis, with its timeouts and its breaker. Only pings try an open breaker, so
 * no read ever pays for finding out whether Redis is back.
 */
export class RedisLink {
  /** Redis's clock minus ours. Times in entries are Redis's, so instances need not agree. */
  clockOffsetMs = 0;
  readonly refusals: Refusals;

  readonly #redis: RedisClient;
  readonly #timeoutMs: number;
  readonly #events: Events;
  #open = false;
  #streak = 0;
  #commands = 0;
  #failures = 0;
  #connectionError: unknown;
  #selectError: Error | undefined;
  #isProbed = false;
  #stopProbes: (() => void) | undefined;
  #stopPings: (() => void) | undefined;

  constructor(redis: RedisClient, timeoutMs: number, events: Events, prefix: string) {
    this.#redis = redis;
    this.#timeoutMs = timeoutMs;
    this.#events = events;
    this.refusals = new Refusals(prefix, events);
    redis.on('error', (error: unknown) => {
      if (isFailedSelect(error)) this.#selectError = error;
      this.#connectionError = error;
      this.refusals.note(error);
    });
    redis.on('ready', () => {
      this.#connectionError = undefined;
      this.#selectError = undefined;
      this.#isProbed = false;
    });
  }

  get isUp(): boolean {
    return !this.#open && this.#redis.status === 'ready';
  }

  /** Redis may be down, since that can pass. A refused password or database is an error. */
  async connect(): Promise<void> {
    await this.#withTimeout(CONNECT_WAIT_MS, connectToMasters).catch(() => {});
    const cause = Object(this.#connectionError).lastNodeError ?? this.#connectionError;
    if (cause instanceof Error && /^(?:WRONGPASS|NOAUTH)/.test(cause.message)) {
      throw invalid(`Redis refused the user name or password: ${cause.message}`);
    }
    if (this.#selectError && !/^(?:BUSY|ERR max number)/.test(this.#selectError.message)) {
      throw invalid(`Redis refused the database number: ${this.#selectError.message}`);
    }
    if (!this.isUp) return;
    await this.#ping();
    await this.#probe();
  }

  watch(): void {
    this.#stopPings = repeat(systemClock, PING_EVERY_MS, () => {
      this.refusals.tell();
      return this.#ping();
    });
    this.#stopProbes = repeat(systemClock, PROBE_EVERY_MS, async () => {
      if (!this.#isProbed || this.refusals.warnings.length > 0) await this.#probe();
    });
  }

  /** For optional work. Resolves to undefined if Redis is down, slow or refuses. */
  async attempt<T>(
    commands: number,
    send: (redis: RedisClient) => Promise<T>,
  ): Promise<T | undefined> {
    if (this.#open) return undefined;
    this.#commands += commands;
    try {
      const result = await this.#withTimeout(this.#timeoutMs, send);
      if (!this.#open) this.#streak = 0;
      return result;
    } catch (error) {
      this.#failures++;
      this.refusals.note(error);
      // A refusal, such as for lack of memory, is quick and may concern writes alone.
      if (!this.#open && Object(error).name !== 'ReplyError') this.#observe(false, error);
      return undefined;
    }
  }

  /** For required work. Ignores the breaker, and rejects with the cause. */
  async require<T>(send: (redis: RedisClient) => Promise<T>): Promise<T> {
    this.#commands++;
    try {
      return await this.#withTimeout(Math.max(REQUIRED_TIMEOUT_MS, this.#timeoutMs), send);
    } catch (error) {
      this.#failures++;
      this.refusals.note(error);
      const cause = this.#cause(error);
      throw new Error(`Redis is down or refusing (${Object(cause).message})`, { cause });
    }
  }

  newConnection(): RedisClient {
    return sameAddress(this.#redis);
  }

  stats(): ClientStats['redis'] {
    const breaker = this.#open ? 'open' : 'closed';
    const { refusesWrites, warnings } = this.refusals;
    return { breaker, commands: this.#commands, failures: this.#failures, refusesWrites, warnings };
  }

  close(): void {
    this.#stopPings?.();
    this.#stopProbes?.();
    this.#open = true;
    this.#redis.disconnect();
  }

  async #probe(): Promise<void> {
    if (this.#redis.status !== 'ready') return;
    this.#isProbed = true;
    await this.#withTimeout(CONNECT_WAIT_MS, (redis) => this.refusals.probe(redis)).catch(() => {});
  }

  async #ping(): Promise<void> {
    const sentAt = Date.now();
    try {
      const [seconds, micros] = await this.#withTimeout(this.#timeoutMs, (redis) => redis.time());
      const errorMs = (Date.now() - sentAt) / 2;
      const offsetMs = Number(seconds) * 1_000 + Number(micros) / 1_000 - (sentAt + errorMs);
      if (Math.abs(offsetMs - this.clockOffsetMs) > errorMs + 2) {
        this.clockOffsetMs = Math.round(offsetMs);
      }
      this.#observe(true);
    } catch (error) {
      this.refusals.note(error);
      this.#observe(false, error);
    }
  }

  #observe(answered: boolean, error?: unknown): void {
    // The streak counts failures while the breaker is closed, and successes while it is open.
    this.#streak = answered === this.#open ? this.#streak + 1 : 0;
    if (this.#streak < STREAK) return;
    this.#streak = 0;
    this.#open = !this.#open;
    this.#events.emit.breaker?.(
      this.#open ? { state: 'open', error: this.#cause(error) } : { state: 'closed' },
    );
  }

  /** A command that fails for lack of a connection does not say why there is none. */
  #cause(error: unknown): unknown {
    return this.#selectError ?? this.#connectionError ?? error;
  }

  #withTimeout<T>(limitMs: number, send: (redis: RedisClient) => Promise<T>): Promise<T> {
    const late = (): Error => new Error(`Redis did not answer in ${limitMs} ms`);
    corkForTick(this.#redis);
    return within(systemClock, limitMs, send(this.#redis), late);
  }
}

/** The commands of one tick, such as a write's delete and its announcement, share a system call. */
function corkForTick(redis: RedisClient): void {
  const socket = 'stream' in redis ? redis.stream : undefined;
  if (!socket || socket.writableCorked) return;
  socket.cork();
  process.nextTick(() => socket.uncork());
}

/** A cluster connects to a node at its first command, and meanwhile fails those that follow it. */
async function connectToMasters(redis: RedisClient): Promise<void> {
  await redis.connect();
  if (!redis.isCluster) return;
  await Promise.all((redis as Cluster).nodes('master').map((master) => master.ping()));
}
