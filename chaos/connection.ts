import { connect, type Socket } from 'node:net';

const TIMEOUT_MS = 15_000;

export interface Response {
  readonly head: string;
  readonly body: string;
}

interface Waiter {
  resolve(response: Response): void;
  reject(error: Error): void;
}

/**
 * One pipelined HTTP connection, for ASCII bodies of a stated length. `node:http` does not pipeline,
 * and spends several times more on a request than the server does.
 */
export class Connection {
  readonly #url: URL;
  readonly #waiters: Waiter[] = [];
  #socket: Socket | undefined;

  constructor(url: URL) {
    this.#url = url;
  }

  /** Each line of `headers` ends in CRLF. What is sent in one tick goes out in one write. */
  post(headers: string, body: string): Promise<Response> {
    const { pathname, host } = this.#url;
    const socket = this.#socket ?? this.#connect();
    if (!socket.writableCorked) {
      socket.cork();
      process.nextTick(() => socket.uncork());
    }
    socket.write(
      `POST ${pathname} HTTP/1.1\r\nhost: ${host}\r\n${headers}content-length: ${body.length}\r\n\r\n${body}`,
    );
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }));
  }

  close(): void {
    this.#socket?.destroy();
  }

  #connect(): Socket {
    const { hostname: host, port } = this.#url;
    const socket = connect({ host, port: Number(port), noDelay: true, timeout: TIMEOUT_MS });
    let failure = new Error('ECONNRESET');
    let unread = '';
    this.#socket = socket;
    return socket
      .setEncoding('latin1')
      .on('data', (chunk) => {
        unread = this.#deliver(unread + chunk);
      })
      .on('timeout', () => socket.destroy(new Error('ETIMEDOUT')))
      .on('error', ({ code, message }: NodeJS.ErrnoException) => {
        failure = new Error(code ?? message);
      })
      .on('close', () => {
        this.#socket = undefined;
        for (const waiter of this.#waiters.splice(0)) waiter.reject(failure);
      });
  }

  /** Hands out the whole responses in `text`, and gives the rest. */
  #deliver(text: string): string {
    for (let start = 0; ; ) {
      const headEnd = text.indexOf('\r\n\r\n', start);
      if (headEnd < 0) return text.slice(start);
      const head = text.slice(start, headEnd);
      const length = /^content-length: (\d+)/im.exec(head)?.[1];
      if (length === undefined) throw new Error(`A response has no length:\n${head}`);
      const end = headEnd + 4 + Number(length);
      if (end > text.length) return text.slice(start);
      this.#waiters.shift()?.resolve({ head, body: text.slice(headEnd + 4, end) });
      start = end;
    }
  }
}
