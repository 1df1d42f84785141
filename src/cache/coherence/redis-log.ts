import { invalid } from '../check.ts';
import { randomId } from '../clock.ts';
import type { RedisLink } from '../redis/link.ts';
import type { Script } from '../redis/script.ts';
import {
  type ChangeLog,
  type LogPage,
  type LogRecord,
  type Member,
  PAGE_RECORDS,
  type Position,
  type Roster,
} from './change-log.ts';
import {
  appendRecord,
  pruneLog,
  readLog,
  readRoster,
  redrawLog,
  renewMember,
} from './redis-log-scripts.ts';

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

  /** The link belongs to the client, which opens and closes it. */
  open(): void {}
  close(): void {}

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

  async head(): Promise<Position> {
    return (await this.read(Number.MAX_SAFE_INTEGER)).head;
  }

  async append(names: readonly string[]): Promise<LogRecord> {
    const nonce = randomId();
    const [logId, seq, previousNonce] = await this.#run(appendRecord, nonce, JSON.stringify(names));
    return { logId, seq, nonce, previousNonce, names };
  }

  async commit(): Promise<never> {
    throw invalid(
      'changes.commit needs a SQL log: pass log: mysqlChangeLog(pool) to connect. With Redis ' +
        'alone, commit the transaction yourself.',
    );
  }

  async redraw(logId: string): Promise<void> {
    await this.#run(redrawLog, logId);
  }

  async renew(member: Member): Promise<void> {
    await this.#run(renewMember, member.id, JSON.stringify(member));
  }

  async leave(memberId: string): Promise<void> {
    await this.#link.demand((redis) => redis.hdel(this.#keys[0], `member:${memberId}`));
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
    return this.#link.demand((redis) => redis.xlen(this.#keys[1]));
  }

  #run<Args extends (string | number)[], Result>(
    script: Script<[freshId: string, ...Args], Result>,
    ...args: Args
  ): Promise<Result> {
    return this.#link.demand((redis) => script.run(redis, this.#keys, randomId(), ...args));
  }
}
