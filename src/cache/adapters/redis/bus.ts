import type { Bus, BusListener, Position, Stamp } from '../../ports.ts';
import { repeat, within } from '../../runtime/timers.ts';
import { systemClock } from '../system-clock.ts';
import type { RedisClient } from './connect.ts';
import type { RedisLink } from './link.ts';

const ECHO_EVERY_MS = 500;
const MISSED_ECHOES = 3;
const SUBSCRIBE_TIMEOUT_MS = 2_000;

type Message =
  | { type: 'announce'; from: string; position: Position }
  | { type: 'confirm'; from: string; cursor: Stamp }
  | { type: 'echo' };

/**
 * The bus on Redis pub/sub: one channel for all, and one for each instance.
 *
 * A subscriber that is cut off, or left on a demoted master, looks healthy and hears nothing. So
 * each instance sends itself echoes, and replaces a subscriber that misses them.
 */
export class RedisBus implements Bus {
  readonly #link: RedisLink;
  readonly #memberId: string;
  readonly #channel: string;
  #subscriber: RedisClient | undefined;
  #unheardEchoes = 0;
  #stopEchoes: (() => void) | undefined;

  constructor(link: RedisLink, prefix: string, memberId: string) {
    this.#link = link;
    this.#memberId = memberId;
    this.#channel = `${prefix}changes`;
  }

  async listen(listener: BusListener): Promise<void> {
    this.#stopEchoes = repeat(systemClock, ECHO_EVERY_MS, async () => {
      if (!this.#link.isUp) return;
      if (this.#unheardEchoes >= MISSED_ECHOES) await this.#subscribe(listener);
      else this.#unheardEchoes++;
      this.#send(this.#channelOf(this.#memberId), { type: 'echo' });
    });
    if (this.#link.isUp) await this.#subscribe(listener);
    else this.#unheardEchoes = MISSED_ECHOES;
  }

  announce(position: Position): void {
    this.#send(this.#channel, { type: 'announce', from: this.#memberId, position });
  }

  confirm(writerId: string, { logId, seq }: Stamp): void {
    const cursor = { logId, seq };
    this.#send(this.#channelOf(writerId), { type: 'confirm', from: this.#memberId, cursor });
  }

  close(): void {
    this.#stopEchoes?.();
    this.#subscriber?.disconnect();
    this.#subscriber = undefined;
  }

  async #subscribe(listener: BusListener): Promise<void> {
    this.#subscriber?.disconnect();
    const subscriber = this.#link.newConnection();
    this.#subscriber = subscriber;
    this.#unheardEchoes = 0;
    const lost = (error?: unknown): void => {
      this.#link.refusals.note(error);
      if (this.#subscriber === subscriber) this.#unheardEchoes = MISSED_ECHOES;
    };
    subscriber.on('error', () => {});
    subscriber.on('close', lost);
    subscriber.on('message', (_channel: string, text: string) => {
      if (this.#subscriber === subscriber) this.#receive(text, listener);
    });
    const subscribed = subscriber
      .connect()
      .then(() => subscriber.subscribe(this.#channel, this.#channelOf(this.#memberId)));
    await within(systemClock, SUBSCRIBE_TIMEOUT_MS, subscribed, () => new Error()).catch(lost);
  }

  #receive(text: string, listener: BusListener): void {
    const message = parseMessage(text);
    if (message?.type === 'echo') this.#unheardEchoes = 0;
    else if (message?.type === 'confirm') listener.confirmed(message.from, message.cursor);
    else if (message && message.from !== this.#memberId) {
      listener.announced(message.from, message.position);
    }
  }

  #send(channel: string, message: Message): void {
    void this.#link.attempt(1, (redis) => redis.publish(channel, JSON.stringify(message)));
  }

  #channelOf(memberId: string): string {
    return `${this.#channel}:${memberId}`;
  }
}

/** Anybody can publish on a channel, so a malformed message is dropped. */
function parseMessage(text: string): Message | undefined {
  try {
    const message: Message = JSON.parse(text);
    if (message.type === 'echo') return message;
    const stamp = message.type === 'announce' ? message.position : message.cursor;
    const { names = [] } = Object(stamp);
    const wellFormed =
      Number.isSafeInteger(stamp.seq) &&
      [message.from, stamp.logId].concat(names).every((each) => typeof each === 'string') &&
      Array.isArray(names);
    return wellFormed ? message : undefined;
  } catch {
    return undefined;
  }
}
