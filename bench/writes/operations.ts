import { createPool, type Pool } from 'mysql2/promise';
import { type ChangeLog, mysqlChangeLog } from '../../src/cache/index.ts';
import { OWN_CONNECTION } from '../../src/db/index.ts';
import { send } from '../load/client.ts';
import { body } from '../load/trace.ts';
import type { Server } from '../support/rig.ts';
import { WRITERS } from './timing.ts';

export const SHOPS = 10_000;

const READ = body('{ shop(id: 1) { id name openHours } }', {});
const UPDATE_SHOP = `mutation ($id: ID!, $openHours: String) {
  updateShop(id: $id, input: { openHours: $openHours }) { shop { id version } }
}`;
const ADD_TO_SHOP = 'mutation ($id: ID!) { addToShop(id: $id, sold: 1) { shop { id sold } } }';
const UPDATE = `UPDATE shops SET open_hours = ?, version = version + 1, updated_at = UTC_TIMESTAMP(3)
  WHERE id = ?`;

function anyUrl(servers: readonly Server[]): string {
  return (servers[Math.floor(Math.random() * servers.length)] as Server).url;
}

/** The same change made in several ways. Each goes to the next shop, so none waits for a row. */
export class Operations {
  readonly pool: Pool;
  readonly #log: ChangeLog;
  #sent = 0;

  /** The triggers skip the statements, as they do shopgraph's, unless they are `asAnotherWriter`. */
  constructor(databaseUrl: string, { asAnotherWriter = false } = {}) {
    this.pool = createPool({
      uri: databaseUrl,
      connectionLimit: WRITERS,
      multipleStatements: true,
      allowPublicKeyRetrieval: true,
    });
    if (!asAnotherWriter) {
      this.pool.pool.on('connection', (opened) => opened.query(`SET @${OWN_CONNECTION} = 1`));
    }
    this.#log = mysqlChangeLog(this.pool);
  }

  updateShop(servers: readonly Server[]): Promise<unknown> {
    const [openHours, id] = this.#nextChange();
    return send(anyUrl(servers), body(UPDATE_SHOP, { id, openHours }));
  }

  /** A sale of the next of this many shops. */
  addToShop(servers: readonly Server[], shops: number): Promise<unknown> {
    return send(anyUrl(servers), body(ADD_TO_SHOP, { id: 2 + (this.#sent++ % shops) }));
  }

  cachedRead([server]: readonly Server[]): Promise<unknown> {
    return send((server as Server).url, READ);
  }

  /** One statement in autocommit, on a connection that is already open. */
  bareUpdate(): Promise<unknown> {
    return this.pool.query(UPDATE, this.#nextChange());
  }

  /** Two round trips, with or without the log's record in the second. There is no barrier. */
  async transaction(logged: boolean): Promise<void> {
    const change = this.#nextChange();
    const connection = await this.pool.getConnection();
    await connection.query(`START TRANSACTION; ${UPDATE}`, change);
    if (logged) await this.#log.commit?.(connection, [`shop:${change[1]}`]);
    else await connection.query('COMMIT');
    connection.release();
  }

  /** Shop 1 is left alone, so that it stays cached. */
  #nextChange(): [openHours: string, id: number] {
    this.#sent++;
    return [`change ${this.#sent}`, 2 + (this.#sent % (SHOPS - 1))];
  }
}
