import {
  type ChangeLog,
  type LogPage,
  type LogRecord,
  type Member,
  PAGE_RECORDS,
  type Roster,
} from '../../ports.ts';
import { randomId } from '../../protocol/names.ts';
import type { RedisLink } from './link.ts';
import {
  appendRecord,
  pruneLog,
  readLog,
  readRoster,
  renewMember,
  rotateLogId,
} from './log-scripts.ts';
import type { Script } from './script.ts';

const PRUNE_BATCH = 1_000;

/** The log as a Redis stream. It cannot commit with the caller's data, so it promises less. */
export class RedisLog implements ChangeLog {
  readonly inSource = false;

  readonly #link: RedisLink;
  readonly #keys: [clock: string, records: string];

  constructor(link: RedisLink, prefix: string) {
    this.#link = link;
    this.#keys = [`${prefix}{log}:clock`, `${prefix}{log}:records`];
  }

  async read(afterSeq: number): Promise<LogPage> {
    const [logId, seq, nonce, entries] = await this.#run(readLog, afterSeq, PAGE_RECORDS);
    const records = entries.map(([id, [, nonces, , names]]): LogRecord => {
      const [previousNonce = '', own = ''] = nonces.split(' ');
      return {
        logId,
        seq: Number.parseInt(id, 10),
        nonce: own,
        previousNonce,
        names: JSON.parse(names),
      };
    });
    return { head: { logId, seq: Number(seq), nonce }, records };
  }

  async append(names: readonly string[]): Promise<LogRecord> {
    const nonce = randomId();
    const [logId, seq, previousNonce] = await this.#run(appendRecord, nonce, JSON.stringify(names));
    return { logId, seq, nonce, previousNonce, names };
  }

  async rotateLogId(logId: string): Promise<void> {
    await this.#run(rotateLogId, logId);
  }

  async renew(member: Member): Promise<void> {
    await this.#run(renewMember, member.id, JSON.stringify(member));
  }

  async leave(memberId: string): Promise<void> {
    await this.#link.require((redis) => redis.hdel(this.#keys[0], `member:${memberId}`));
  }

  async roster(): Promise<Roster> {
    const [complete, members] = await this.#run(readRoster);
    return {
      complete: complete === 1,
      members: members.map(([member, expiresInMs]) => ({ ...JSON.parse(member), expiresInMs })),
    };
  }

  async prune(): Promise<void> {
    while ((await this.#run(pruneLog, PRUNE_BATCH)) === PRUNE_BATCH);
  }

  countRecords(): Promise<number> {
    return this.#link.require((redis) => redis.xlen(this.#keys[1]));
  }

  #run<Args extends (string | number)[], Result>(
    script: Script<[freshId: string, ...Args], Result>,
    ...args: Args
  ): Promise<Result> {
    return this.#link.require((redis) => script.run(redis, this.#keys, randomId(), ...args));
  }
}
