/**
 * Finds what is wrong with a Redis that answers. To the cache a refused command is only a miss, so
 * a wrong set-up would otherwise show as nothing but load on the source.
 */
import type { Events } from '../../observe/events.ts';
import type { CacheEvents } from '../../observe/stats.ts';
import type { RedisClient } from './connect.ts';

type Warning = CacheEvents['warning'];

const REFUSES_WRITES = 'REDIS_REFUSES_WRITES';

const CAUSES: readonly [reply: RegExp, code: string, explain: (reply: string) => string][] = [
  [
    /\bOOM command/,
    REFUSES_WRITES,
    () =>
      'Redis is full and cannot evict, so it takes no new entries. Raise maxmemory, or set a ' +
      'maxmemory-policy that evicts.',
  ],
  [
    /\bREADONLY /,
    REFUSES_WRITES,
    () => 'Redis is a replica, so it takes no new entries. Connect to its master.',
  ],
  [
    /\b(?:MISCONF|NOREPLICAS) /,
    REFUSES_WRITES,
    (reply) => `Redis takes no new entries: ${reply.split('.')[0]}.`,
  ],
  [
    /^(?:MOVED|CROSSSLOT) |^cluster_enabled:1/m,
    'REDIS_CLUSTER_NODE',
    () =>
      'Redis is a node of a Cluster, and refuses most keys. Start its URL with redis+cluster:// ' +
      'or rediss+cluster://.',
  ],
  [
    /cluster support disabled/,
    'REDIS_NOT_A_CLUSTER',
    () => 'Redis is not a Cluster. Start its URL with redis:// or rediss://.',
  ],
  [
    /^NOPERM |^ERR unknown command|user executing the script|ACL failure in script/,
    'REDIS_COMMAND_DENIED',
    // The rest would repeat the command's arguments, or name the script.
    (reply) =>
      `Redis denies what the cache needs: ${reply.replace(/(?:, with args| script: \w{40}).*/s, '')}. ` +
      "Allow its commands, and the keys and channels that start with the cache's prefix.",
  ],
];

const PROBE = `
-- Tries each command of the store's scripts, and leaves nothing behind.
-- KEYS[1]  a key that nothing else uses
-- Returns  nothing, or the first refusal after the name of its command
local key = KEYS[1]
for _, call in ipairs({ { 'GET', key }, { 'MGET', key }, { 'GETRANGE', key, 0, 0 }, { 'PTTL', key },
    { 'SET', key, '', 'PX', 1000 }, { 'PEXPIRE', key, 1000 }, { 'DEL', key }, { 'UNLINK', key } }) do
  local reply = redis.pcall(unpack(call))
  if type(reply) == 'table' and reply.err then return reply.err .. ' (' .. call[1] .. ')' end
end`;

export class Refusals {
  readonly #prefix: string;
  readonly #events: Events;
  /** By message. One that does not come again from the end of one probe to the next is dropped. */
  readonly #known = new Map<string, { warning: Warning; cameAgain: boolean; told: boolean }>();

  constructor(prefix: string, events: Events) {
    this.#prefix = prefix;
    this.#events = events;
  }

  get warnings(): Warning[] {
    return Array.from(this.#known.values(), ({ warning }) => warning);
  }

  get refusesWrites(): boolean {
    return this.warnings.some(({ code }) => code === REFUSES_WRITES);
  }

  /** Takes any error of a command or a connection, and keeps those that a set-up causes. */
  note(error: unknown): void {
    const { name, message } = Object(Object(error).lastNodeError ?? error);
    if (name === 'ReplyError') this.#noteReply(message);
  }

  /** Tries one command of each kind, so that a refusal is known before any traffic meets it. */
  async probe(redis: RedisClient): Promise<void> {
    const key = `${this.#prefix}probe`;
    const note = (error: unknown): void => this.note(error);
    const [info, refusal] = await Promise.all([
      redis.info().catch(note),
      redis.eval(PROBE, 1, key).catch(note),
      redis.evalsha('0'.repeat(40), 1, key).catch(note),
      redis.publish(`${this.#prefix}changes:probe`, '').catch(note),
    ]);
    if (info && !redis.isCluster) this.#noteReply(info);
    if (typeof refusal === 'string') this.#noteReply(refusal);

    for (const [message, known] of this.#known) {
      if (known.told && !known.cameAgain) this.#known.delete(message);
      known.cameAgain = false;
    }
  }

  /** Emits each warning once. Not when it is found, since nobody can listen during `connect`. */
  tell(): void {
    for (const known of this.#known.values()) {
      if (!known.told) this.#events.emit.warning?.(known.warning);
      known.told = true;
    }
  }

  #noteReply(reply: string): void {
    const [, code, explain] = CAUSES.find(([pattern]) => pattern.test(reply)) ?? [];
    if (!code || !explain) return;
    const message = explain(reply);
    const told = this.#known.get(message)?.told ?? false;
    this.#known.set(message, { warning: { code, message }, cameAgain: true, told });
  }
}
