/** As much of autocannon as is used here. It ships no types. */
declare module 'autocannon' {
  interface Options {
    url: string;
    method: 'POST';
    connections: number;
    duration: number;
    timeout: number;
    requests: {
      setupRequest(request: object): object;
      onResponse(status: number, body: string): void;
    }[];
  }

  interface Run extends PromiseLike<{ errors: number; duration: number }> {
    on(
      event: 'response',
      listener: (client: unknown, status: number, bytes: number, ms: number) => void,
    ): this;
  }

  export default function autocannon(options: Options): Run;
}
