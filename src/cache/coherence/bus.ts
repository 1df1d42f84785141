import type { Position, Stamp } from './change-log.ts';

/**
 * Messages between instances. They may be lost, late or out of order: they only let a barrier end
 * sooner than the heartbeats would.
 */
export interface Bus {
  /** Resolves once messages can arrive, or once it is clear that for now they cannot. */
  listen(listener: BusListener): Promise<void>;
  /** Tells the others of a record, or of a position that a writer is waiting on. */
  announce(position: Position): void;
  confirm(writerId: string, cursor: Stamp): void;
  close(): void;
}

export interface BusListener {
  announced(writerId: string, position: Position): void;
  confirmed(memberId: string, cursor: Stamp): void;
}
