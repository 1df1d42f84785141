/**
 * The async context of reads. A load, a watch or a request runs in a frame, whose scope notes every
 * read that is made inside it, so that nobody has to pass the scope along.
 */
import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import { context as tracing } from '@opentelemetry/api';
import type { ReadScope } from '../api/types.ts';

/** Before Node 24 this slows every promise of the process, so it is on only while a frame is open. */
const storage = new AsyncLocalStorage<Frame>();
let openFrames = 0;

/** Made as the module loads, and so before any request. */
const noRequest = new AsyncResource('CacheLoad');

export class Frame {
  readonly scope: ReadScope;
  readonly outer: Frame | undefined = currentFrame();
  /** The `Load` that it is, or is in. */
  readonly load: object | undefined;
  /** Work that it has started may go on, but is then no longer a part of it. */
  ended = false;

  constructor(scope: ReadScope, load?: object) {
    this.scope = scope;
    this.load = load ?? this.outer?.load;
    openFrames++;
  }

  async run<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await storage.run(this, work);
    } finally {
      this.end();
    }
  }

  /** For a caller that cannot wrap its work. It must call `end`. */
  enter(): void {
    storage.enterWith(this);
  }

  end(): void {
    if (!this.ended && --openFrames === 0) storage.disable();
    this.ended = true;
  }
}

export function currentFrame(): Frame | undefined {
  let frame = openFrames > 0 ? storage.getStore() : undefined;
  while (frame?.ended) frame = frame.outer;
  return frame;
}

/** Says that the source was read directly, so nothing that this is a part of may be kept. */
export function bypassFrames(): void {
  for (let frame = currentFrame(); frame; frame = frame.outer) frame.scope.bypassed();
}

/**
 * A load answers every reader, so it must not see the transaction or the tenant that the first of
 * them keeps in `AsyncLocalStorage`. Only the trace goes with it.
 */
export function inNoRequest<T>(work: () => Promise<T>): Promise<T> {
  const trace = tracing.active();
  // The promise gives the work a resource of its own, which `enterWith` may change.
  return noRequest.runInAsyncScope(() => Promise.resolve().then(() => tracing.with(trace, work)));
}
