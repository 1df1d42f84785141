/** The faults. Each strikes, lasts a while, and resolves once it has been taken away again. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { RowDataPacket } from 'mysql2/promise';
import { waitUntil } from '../src/local-stack/index.ts';
import type { FaultProxy } from '../test/support/fault-proxy.ts';
import { type Deployment, type Fleet, type Log, type Member, userOf } from './deployment.ts';
import { promoteLaggingReplica, switchOver } from './moves.ts';
import type { Random } from './random.ts';

export interface Fault<Target = Fleet> {
  readonly name: string;
  /** Set if it means something with one of the logs only. */
  readonly log?: Log;
  strike(deployment: Target, random: Random): Promise<void>;
}

/** Longer than a lease, so that writes are acknowledged without the victim. Some outlast its row. */
export const aWhile = (random: Random): Promise<void> => sleep(random.between(1_200, 2_600));

function onLinks(
  name: string,
  linksOf: (member: Member) => FaultProxy[],
  harm: (link: FaultProxy, random: Random) => void,
): Fault {
  return {
    name,
    async strike({ members }, random): Promise<void> {
      const links = linksOf(random.pick(members));
      for (const link of links) harm(link, random);
      await aWhile(random);
      await Promise.all(links.map((link) => link.restore()));
    },
  };
}

const cut = (link: FaultProxy, random: Random): void =>
  link[random.pick(['silence', 'refuse'] as const)]();
const delay = (link: FaultProxy, random: Random): void => link.delay(random.between(20, 400));
const bothLinks = ({ toPrimary, toRedis }: Member): FaultProxy[] => [toPrimary, toRedis];

/** These strike at the same time as the others. */
export const REDIS_FAULTS: readonly Fault[] = [
  {
    name: 'flush Redis',
    strike: async ({ redis }) => void (await redis.command('FLUSHALL')),
  },
  {
    name: 'restart Redis from an old snapshot',
    async strike({ redis }, random): Promise<void> {
      await redis.snapshot();
      await aWhile(random);
      await redis.restart();
    },
  },
];

export const FLEET_FAULTS: readonly Fault[] = [
  onLinks("cut an instance's link to Redis", ({ toRedis }) => [toRedis], cut),
  onLinks("cut an instance's link to the primary", ({ toPrimary }) => [toPrimary], cut),
  onLinks("cut both of an instance's links", bothLinks, cut),
  onLinks("delay an instance's links", bothLinks, delay),
  {
    name: 'SIGSTOP an instance',
    async strike({ members }, random): Promise<void> {
      const { instance } = random.pick(members);
      instance.pause();
      await aWhile(random);
      instance.resume();
    },
  },
  {
    name: 'SIGKILL between commit and delete',
    async strike({ members }, random): Promise<void> {
      const member = random.pick(members);
      // Paused while its COMMIT is on the wire, it never hears the answer.
      member.onCommit = () => {
        member.onCommit = undefined;
        member.instance.pause();
      };
      await waitUntil('an instance to commit', async () => member.onCommit === undefined);
      await sleep(100);
      await member.instance.restart();
    },
  },
];

export const CUT_REPLICA: Fault = onLinks(
  "cut an instance's link to the replica",
  ({ toReplica }) => [toReplica],
  cut,
);

export const MYSQL_FAULTS: readonly Fault<Deployment>[] = [
  ...FLEET_FAULTS,
  {
    name: 'SIGKILL while holding the clock row',
    log: 'mysql',
    async strike({ members, mysql }): Promise<void> {
      // Bump, insert and commit are one round trip. A lock on the end of the log stops a writer
      // after the bump, for long enough to see who it is.
      const gate = await mysql.primary.asRoot.getConnection();
      await gate.query('START TRANSACTION');
      await gate.query('SELECT seq FROM cache_log WHERE seq > 1e15 FOR UPDATE');
      let holder: Member | undefined;
      await waitUntil('a writer to take the clock row', async () => {
        const [[session]] = await gate.query<RowDataPacket[]>(
          "SELECT user name FROM information_schema.processlist WHERE info LIKE 'INSERT INTO cache_log%'",
        );
        holder = members.find((_, index) => userOf(index) === session?.name);
        return holder !== undefined;
      });
      await holder?.instance.stop();
      await gate.query('ROLLBACK');
      gate.release();
      await holder?.instance.restart();
    },
  },
  {
    name: 'kill and restart MySQL',
    async strike({ mysql: { primary, replica } }, random): Promise<void> {
      await primary.kill();
      await sleep(random.between(0, 1_500));
      await primary.restart();
      await primary.promote();
      await replica.catchUpWith(primary);
    },
  },
  {
    name: 'hold the replica back',
    log: 'mysql',
    async strike({ mysql: { replica } }, random): Promise<void> {
      await replica.holdBack();
      await aWhile(random);
      await replica.resume();
    },
  },
  { ...CUT_REPLICA, log: 'mysql' },
  {
    name: 'flood the inbox',
    log: 'mysql',
    async strike({ mysql: { primary } }, random): Promise<void> {
      // The SQL writers' rows are then part of a backlog, which nobody reads.
      const types = Array.from({ length: 1_500 }, (_, i) => [`bulk ${i}`]);
      await primary.asWriter.query('INSERT INTO shop_types (name) VALUES ?', [types]);
      await aWhile(random);
      await primary.asWriter.query("DELETE FROM shop_types WHERE name LIKE 'bulk %'");
    },
  },
  { name: 'switch over to the replica', log: 'mysql', strike: switchOver },
  { name: 'promote a replica that lacks commits', log: 'mysql', strike: promoteLaggingReplica },
];
