/** A primary and its replicas, on MySQL or MariaDB. They replicate by GTID, so roles can be swapped. */
import { escape as quote } from 'mysql2';
import { createConnection, type RowDataPacket } from 'mysql2/promise';
import { type LocalMysql, startMysql } from '../../src/local-stack/mysql.ts';
import type { MysqlFlavor } from '../../src/local-stack/mysql-data.ts';
import { loopback } from '../../src/local-stack/ports.ts';
import { allStarted, randomSecret } from '../../src/local-stack/server.ts';

/** One server of the set. Whatever its role was, it is read-only after a restart. */
export interface ReplicatedMysql extends LocalMysql {
  /**
   * Like `url`, for an account that `read_only` applies to, as it does not to `root`. It has all
   * privileges on the databases whose names start with `shopgraph`.
   */
  readonly applicationUrl: string;
  /** Makes it a read-only replica of `source`, which must have all that it has. */
  follow(source: ReplicatedMysql): Promise<void>;
  /** Stops it from fetching and applying its source's commits, until `resume`. */
  holdBack(): Promise<void>;
  resume(): Promise<void>;
  /** Resolves once it has applied all that `source` has committed so far. */
  catchUpWith(source: ReplicatedMysql): Promise<void>;
  /** Makes it read-only. It keeps its connections, and goes on answering SELECTs. */
  demote(): Promise<void>;
  /** Makes it a primary. Commits that it has not applied yet are lost to it. */
  promote(): Promise<void>;
}

export interface MysqlReplicaSet {
  /** The first starts as the primary, and the others as its replicas. */
  readonly servers: readonly [ReplicatedMysql, ReplicatedMysql, ...ReplicatedMysql[]];
  stop(): Promise<void>;
}

interface Dialect {
  /** The statements that point a stopped replica at a source. */
  changeSource(port: number, password: string): string;
  /** Every commit that a server has, as a set of GTIDs. */
  readonly executed: string;
  /** A function that waits for such a set, and gives 0 once it is applied. */
  readonly waitFor: string;
}

const CATCH_UP_SECONDS = 60;

const DIALECTS: Record<MysqlFlavor, Dialect> = {
  mariadb: {
    changeSource: (port, password) => `SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos;
      CHANGE MASTER TO MASTER_HOST = '${loopback}', MASTER_PORT = ${port}, MASTER_USER = 'root',
        MASTER_PASSWORD = ${quote(password)}, MASTER_USE_GTID = slave_pos, MASTER_CONNECT_RETRY = 1`,
    executed: '@@gtid_binlog_pos',
    waitFor: 'MASTER_GTID_WAIT',
  },
  mysql: {
    changeSource: (port, password) => `CHANGE REPLICATION SOURCE TO SOURCE_HOST = '${loopback}',
      SOURCE_PORT = ${port}, SOURCE_USER = 'root', SOURCE_PASSWORD = ${quote(password)},
      SOURCE_AUTO_POSITION = 1, SOURCE_CONNECT_RETRY = 1, SOURCE_RETRY_COUNT = 86400,
      GET_SOURCE_PUBLIC_KEY = 1`,
    executed: '@@gtid_executed',
    waitFor: 'WAIT_FOR_EXECUTED_GTID_SET',
  },
};

/** A server ignores a `loose` option that it does not know, as MariaDB does MySQL's for GTIDs. */
const REPLICATION_ARGS = [
  // Lets the application's account create triggers.
  '--log-bin-trust-function-creators=1',
  '--read-only',
  '--log-slave-updates',
  '--relay-log=relay',
  '--loose-gtid-mode=ON',
  '--loose-enforce-gtid-consistency=ON',
];
const NO_FSYNC_ARGS = ['--sync-binlog=0', '--innodb-flush-log-at-trx-commit=2'];

/** With `durable: false` nothing is synced to disk, though there is still a binary log. */
export async function startMysqlReplicaSet({
  replicas = 1,
  durable = true,
} = {}): Promise<MysqlReplicaSet> {
  // MySQL takes a replication password of at most 32 characters.
  const password = randomSecret().slice(0, 32);
  const start = async (id: number): Promise<ReplicatedMysql> => {
    const args = [`--server-id=${id}`, ...REPLICATION_ARGS, ...(durable ? [] : NO_FSYNC_ARGS)];
    return replicated(await startMysql({ password, args }), password);
  };
  const servers = await allStarted<MysqlReplicaSet['servers']>([
    start(1),
    start(2),
    ...Array.from({ length: replicas - 1 }, (_, index) => start(3 + index)),
  ]);
  const stop = async (): Promise<void> => {
    await Promise.all(servers.map((server) => server.stop()));
  };

  try {
    const [primary, ...others] = servers;
    await primary.promote();
    await run(
      primary,
      `CREATE USER shopgraph@'${loopback}' IDENTIFIED BY ${quote(password)};
       GRANT ALL ON \`shopgraph%\`.* TO shopgraph@'${loopback}'`,
    );
    for (const replica of others) {
      await replica.follow(primary);
      await replica.catchUpWith(primary);
    }
    return { servers, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function replicated(server: LocalMysql, password: string): ReplicatedMysql {
  const { changeSource, executed, waitFor } = DIALECTS[server.flavor];
  const execute = async (statements: string): Promise<void> => {
    await run(server, statements);
  };
  return {
    ...server,
    applicationUrl: Object.assign(new URL(server.url), { username: 'shopgraph' }).href,
    follow: ({ port }) =>
      execute(
        `SET GLOBAL read_only = ON; STOP REPLICA; ${changeSource(port, password)}; START REPLICA`,
      ),
    holdBack: () => execute('STOP REPLICA'),
    resume: () => execute('START REPLICA'),
    async catchUpWith(source): Promise<void> {
      const [position] = await run(source, `SELECT ${executed} AS gtids`);
      const [wait] = await run(
        server,
        `SELECT ${waitFor}(${quote(position?.gtids)}, ${CATCH_UP_SECONDS}) AS outcome`,
      );
      if (wait?.outcome === 0) return;
      const [status] = await run(server, 'SHOW REPLICA STATUS');
      const reason = status?.Last_SQL_Error || status?.Last_IO_Error || 'it may be held back';
      throw new Error(`The replica did not catch up in ${CATCH_UP_SECONDS} s: ${reason}`);
    },
    demote: () => execute('SET GLOBAL read_only = ON'),
    promote: () => execute('STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = OFF'),
  };
}

async function run({ url }: LocalMysql, statements: string): Promise<RowDataPacket[]> {
  const connection = await createConnection({
    uri: url,
    multipleStatements: true,
    allowPublicKeyRetrieval: true,
  });
  try {
    const [rows] = await connection.query<RowDataPacket[]>(statements);
    return rows;
  } finally {
    await connection.end();
  }
}
