import {
  type Authenticate,
  EXPIRED,
  isCaller,
  KEYS_PENDING,
  NO_KEYS,
  NO_TOKEN,
  type TokenCheck,
} from '../http/tokens.ts';

const KEYS_RETRY_MS = 5_000;
/** Node fires a timer of more than 24 days at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A connection's token, which changes when it expires, or when its key arrives late. */
export class Credentials {
  token: TokenCheck = NO_TOKEN;
  /** Resolves when the token has been checked, as far as that needs no key server. */
  readonly ready: Promise<void>;
  /** Resolves when `token` is no longer `KEYS_PENDING`. */
  readonly settled: Promise<void>;

  readonly #authenticate: Authenticate;
  readonly #authorization: string | undefined;
  readonly #changed: () => void;
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(authenticate: Authenticate, authorization: string | undefined, changed: () => void) {
    this.#authenticate = authenticate;
    this.#authorization = authorization;
    this.#changed = changed;
    this.ready = this.#check(false);
    this.settled = this.ready.then(() =>
      this.token === KEYS_PENDING ? this.#check(true) : undefined,
    );
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  async #check(waitForKeys: boolean): Promise<void> {
    const token = await this.#authenticate(this.#authorization, waitForKeys);
    if (this.#closed) return;
    this.#become(token);
    if (token === NO_KEYS) this.#timer = setTimeout(() => this.#check(true), KEYS_RETRY_MS);
    else if (isCaller(token)) this.#expireAt(token.expiresAt);
  }

  #expireAt(time: number | undefined): void {
    if (time === undefined) return;
    const leftMs = time - Date.now();
    if (leftMs <= 0) this.#become(EXPIRED);
    else this.#timer = setTimeout(() => this.#expireAt(time), Math.min(leftMs, MAX_TIMER_MS));
  }

  #become(token: TokenCheck): void {
    this.token = token;
    this.#changed();
  }
}
