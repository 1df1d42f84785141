/** A primary and its replica, which can change places. */
import { cp, rm } from 'node:fs/promises';
import type { Pool, RowDataPacket } from 'mysql2/promise';
import { type ReplicatedMysql, startMysqlReplicaSet } from '../test/support/mysql-replicas.ts';
import { connectTo } from './history.ts';

export interface Server extends ReplicatedMysql {
  readonly asRoot: Pool;
  /** For an account that `read_only` applies to. */
  readonly asWriter: Pool;
}

/** What names a server or its process, and so must not be copied to another. */
const IDENTITY = /(auto\.cnf|\.pid|\.sock|\.lock)$/;

export class Databases {
  primary: Server;
  replica: Server;

  private constructor(primary: Server, replica: Server) {
    this.primary = primary;
    this.replica = replica;
  }

  /** They do not sync to disk, which only a power cut would show. */
  static async start(): Promise<Databases> {
    const { servers } = await startMysqlReplicaSet({ durable: false });
    return new Databases(withPools(servers[0]), withPools(servers[1]));
  }

  /** Changes only which of them we call the primary. */
  swap(): void {
    [this.primary, this.replica] = [this.replica, this.primary];
  }

  /** Makes a replica of a server whose history has parted, by copying the primary's files. */
  async rebuildReplica(): Promise<void> {
    const { primary, replica } = this;
    const [from, to] = await Promise.all([dataDirectory(primary), dataDirectory(replica)]);
    await Promise.all([primary.kill(), replica.kill()]);
    await rm(to, { recursive: true });
    await cp(from, to, { recursive: true, filter: (path) => !IDENTITY.test(path) });
    await Promise.all([primary.restart(), replica.restart()]);
    await replica.follow(primary);
    await primary.promote();
  }

  async stop(): Promise<void> {
    const servers = [this.primary, this.replica];
    await Promise.allSettled(servers.flatMap((each) => [each.asRoot.end(), each.asWriter.end()]));
    await Promise.all(servers.map((server) => server.stop()));
  }
}

function withPools(server: ReplicatedMysql): Server {
  return { ...server, asRoot: connectTo(server.url), asWriter: connectTo(server.applicationUrl) };
}

async function dataDirectory({ asRoot }: Server): Promise<string> {
  const [[row]] = await asRoot.query<RowDataPacket[]>('SELECT @@datadir path');
  return row?.path;
}
