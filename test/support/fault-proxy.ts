import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../src/local-stack/index.ts';

export interface FaultProxy {
  /** The target's URL with the proxy's port. */
  readonly url: string;
  readonly port: number;
  /** Resets every connection, and refuses new ones. */
  refuse(): void;
  /** Holds back all bytes and closes, on old and new connections, as a cut cable would. */
  silence(): void;
  /** Delays every chunk by this long, in each direction. */
  delay(ms: number): void;
  /** Resets the connections that are open now. New ones are not affected. */
  dropConnections(): void;
  /** Loses all bytes of the connections that are open now, as a balancer that forgot them would. */
  forgetConnections(): void;
  /** Sends new connections to the host and port of `url`. Open ones stay, as when DNS changes. */
  redirect(url: string): void;
  /** Ends every fault. What `silence` held back is delivered late, as TCP would. */
  restore(): Promise<void>;
  close(): Promise<void>;
}

/** Sees the bytes of one connection as they arrive, before they are passed on. */
export interface Tap {
  fromClient?(chunk: Buffer): void;
  fromServer?(chunk: Buffer): void;
}

/** A TCP proxy in front of the server at a `mysql://`, `redis://` or `http://` URL. */
export async function startFaultProxy(targetUrl: string, tap?: () => Tap): Promise<FaultProxy> {
  let target = new URL(targetUrl);
  const port = await freePort();
  const sockets = new Set<Socket>();
  const forgotten = new WeakSet<Socket>();
  let delayMs = 0;
  let silent: { over: Promise<void>; end(): void } | undefined;

  function forward(from: Socket, to: Socket, observe?: (chunk: Buffer) => void) {
    // One chain for a direction keeps its chunks, and its close, in order.
    let chain = Promise.resolve();
    const enqueue = (deliver: () => void) => {
      const dueAt = performance.now() + delayMs;
      chain = chain.then(async () => {
        if (dueAt > performance.now()) await sleep(dueAt - performance.now());
        await silent?.over;
        deliver();
      });
    };
    sockets.add(from);
    from.on('error', () => {}); // 'close' follows.
    from.on('data', (chunk) => {
      if (forgotten.has(from)) return;
      observe?.(chunk);
      enqueue(() => to.writable && to.write(chunk));
    });
    from.on('close', () => {
      sockets.delete(from);
      enqueue(() => to.destroySoon());
    });
  }

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    const { fromClient, fromServer } = tap?.() ?? {};
    forward(client, upstream, fromClient);
    forward(upstream, client, fromServer);
  });

  function dropConnections() {
    for (const socket of sockets) socket.destroy();
  }

  function refuse() {
    if (server.listening) server.close();
    dropConnections();
  }

  function endSilence() {
    silent?.end();
    silent = undefined;
  }

  async function restore() {
    delayMs = 0;
    endSilence();
    if (!server.listening) await once(server.listen(port, '127.0.0.1'), 'listening');
  }

  await restore();
  const url = new URL(targetUrl);
  url.port = String(port);
  return {
    url: url.href,
    port,
    refuse,
    silence() {
      if (silent) return;
      let end = () => {};
      const over = new Promise<void>((resolve) => {
        end = resolve;
      });
      silent = { over, end };
    },
    delay(ms) {
      delayMs = ms;
    },
    dropConnections,
    forgetConnections() {
      for (const socket of sockets) forgotten.add(socket);
    },
    redirect(url) {
      target = new URL(url);
    },
    restore,
    async close() {
      refuse();
      endSilence();
    },
  };
}
