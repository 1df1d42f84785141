/** A cursor holds a position, not a shop, so it still works after its shop changes or is deleted. */
import { badInput } from '../graphql/errors.ts';
import type { Order, Position } from './orders.ts';

const CURSOR = /^([A-Z_]+):(-?\d{1,15}):(\d{1,16})$/;

export function encodeCursor(order: Order, { rank, id }: Position): string {
  return Buffer.from(`${order}:${rank}:${id}`).toString('base64url');
}

export function decodeCursor(order: Order, cursor: string): Position {
  const [, itsOrder, rank, id] = CURSOR.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  const position = { rank: Number(rank), id: Number(id) };
  // Node decodes base64 leniently, so encode it again to be certain that we made this cursor.
  if (itsOrder === undefined || encodeCursor(itsOrder as Order, position) !== cursor) {
    throw badInput('after is not a cursor. Take one from pageInfo or from an edge.');
  }
  if (itsOrder !== order) throw badInput('after is a cursor of a list in another order.');
  return position;
}
