/**
 * Live queries. A subscription is the query of the same name, run by `cache.watch`.
 *
 * `websocket.ts` and `event-stream.ts` each turn their protocol into a `Connection`. That starts a
 * `LiveOperation` for each operation of the client's, and sends its results through an `Outbox`.
 */
export { Connections } from './connections.ts';
export { type ServeEvents, serveEvents } from './event-stream.ts';
export { acceptWebSockets } from './websocket.ts';
