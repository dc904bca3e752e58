// The requests that wait for replies, over one socket after another. The rules are under "Losing
// the connection" in docs/connections.md.
import { randomBytes } from 'node:crypto';

import { DeniedError, DisconnectedError, LimitError, TimedOutError } from './errors.js';
import type { Reply, RequestHead } from './frames.js';
import { type Endpoint, Link, type LinkListener, parseAddress } from './link.js';
import { ViewerSets } from './viewer-sets.js';

const FIRST_DELAY_MS = 10;
const MOST_DOUBLINGS = 6;
const MOST_ABANDONED_BYTES = 32 * 2 ** 20;
/** Roughly what a queued request takes besides its operations. */
const OVERHEAD_BYTES = 1024;
/** A timer that is set for longer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Request {
  readonly head: RequestHead;
  readonly operations: Uint8Array;
  readonly onlyReads: boolean;
}

interface Exchange {
  readonly request: Request;
  readonly settle: (outcome: Reply | Error) => void;
  /** On the present socket, or 0 until it is written there. */
  id: number;
  /** Not 0 for a change that nobody waits for, but which is still to be sent. */
  abandonedBytes: number;
}

export class Connection implements LinkListener {
  readonly viewerSets = new ViewerSets();
  /** The sockets that have connected. */
  socketCount = 0;
  /** A connection carries one upload at a time. This settles when the last has ended. */
  uploads: Promise<unknown> = Promise.resolve();

  readonly #clientId = randomBytes(8).readBigUInt64LE();
  readonly #unanswered = new Map<number, Exchange>();
  #unsent = new Set<Exchange>();
  #abandonedBytes = 0;
  #link: Link | undefined;
  #retry: NodeJS.Timeout | undefined;
  /** Since the last reply. */
  #attemptCount = 0;
  #giveUpAt = 0;
  #lastFailure: Error | undefined;
  #hasBeenAnswered = false;
  /** Once it is set, every request fails with it. */
  #ending: Error | undefined;

  constructor(
    readonly endpoint: Endpoint,
    readonly reconnectMs: number,
  ) {
    parseAddress(endpoint.address);
  }

  call(request: Request, timeoutMs: number, signal?: AbortSignal): Promise<Reply> {
    const { address } = this.endpoint;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#ending) throw this.#ending;
      if (!request.onlyReads && this.#abandonedBytes >= MOST_ABANDONED_BYTES) {
        throw new LimitError(
          `${address} is behind: the changes that timed out unsent have reached their limit, ` +
            `${MOST_ABANDONED_BYTES} bytes`,
        );
      }
      let isSettled = false;
      const settle = (outcome: Reply | Error) => {
        isSettled = true;
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
      const abandon = (reason: Error) => {
        if (isSettled) return;
        reject(reason); // A signal's reason need not be an Error.
        settle(reason);
        this.#abandon(exchange);
      };
      const onAbort = () => {
        abandon(signal?.reason as Error);
      };
      const onTimeout = () => {
        const cause = this.#lastFailure ? `; ${this.#lastFailure.message}` : '';
        const error = new TimedOutError(`${address} did not answer within ${timeoutMs} ms${cause}`);
        // Timers run before sockets are read. If the program was busy, the reply may be waiting.
        setImmediate(abandon, error);
      };
      const exchange = { request, settle, id: 0, abandonedBytes: 0 };
      const timer = timeoutMs <= LONGEST_TIMER_MS ? setTimeout(onTimeout, timeoutMs) : undefined;
      signal?.addEventListener('abort', onAbort);
      this.#enqueue(exchange);
    });
  }

  close(): void {
    this.#ending = new DisconnectedError('the client has been closed');
    this.#link?.close();
    this.#giveUp(this.#ending);
  }

  #enqueue(exchange: Exchange): void {
    if (this.#unsent.size + this.#unanswered.size === 0) {
      this.#giveUpAt = performance.now() + this.reconnectMs;
    }
    this.#unsent.add(exchange);
    if (this.#link) this.onWritable();
    else if (!this.#retry) this.#attempt();
  }

  #abandon(exchange: Exchange): void {
    if (exchange.id !== 0) {
      this.#unanswered.delete(exchange.id);
    } else if (exchange.request.onlyReads) {
      this.#unsent.delete(exchange);
    } else {
      exchange.abandonedBytes = OVERHEAD_BYTES + exchange.request.operations.length;
      this.#abandonedBytes += exchange.abandonedBytes;
    }
  }

  onConnected(): void {
    this.socketCount++;
    this.onWritable();
  }

  onWritable(): void {
    for (const exchange of this.#unsent) {
      if (!this.#link?.isWritable) return;
      const { head, operations } = exchange.request;
      const origin =
        head.wholeSets === undefined
          ? {}
          : { clientId: this.#clientId, connectionNumber: this.socketCount - 1 };
      this.#unsent.delete(exchange);
      this.#abandonedBytes -= exchange.abandonedBytes;
      exchange.id = this.#link.write({ ...head, ...origin }, operations);
      if (exchange.abandonedBytes === 0) this.#unanswered.set(exchange.id, exchange);
    }
  }

  onReply(reply: Reply): void {
    const exchange = this.#unanswered.get(reply.id);
    this.#lastFailure = undefined;
    // A token's reply does not count, or a request that kills a daemon would be tried for ever.
    if (!exchange) return;
    this.#unanswered.delete(reply.id);
    this.#hasBeenAnswered = true;
    this.#attemptCount = 0;
    exchange.settle(reply);
  }

  onFailure(cause: Error): void {
    this.#lastFailure = cause;
    if (!(cause instanceof DeniedError)) this.#requeue(cause);
    this.#link = undefined;
    const now = performance.now();
    if (this.#attemptCount === 0) this.#giveUpAt = now + this.reconnectMs;
    if (this.reconnectMs === 0) this.#ending = cause;
    const isHopeless = cause instanceof DeniedError || !this.#hasBeenAnswered;
    if (isHopeless || this.#unsent.size === 0 || now >= this.#giveUpAt) {
      this.#giveUp(cause);
      return;
    }
    // Chance keeps the clients of a daemon that has gone from all coming back together.
    const longest =
      this.#attemptCount && FIRST_DELAY_MS << Math.min(this.#attemptCount, MOST_DOUBLINGS);
    const delay = Math.min(longest * (1 - Math.random() / 2), this.#giveUpAt - now);
    this.#retry = setTimeout(() => {
      this.#attempt();
    }, delay);
  }

  /** Puts back what is safe to send again, and fails the rest. */
  #requeue(cause: Error): void {
    const isRefusal = !(cause instanceof DisconnectedError || cause instanceof TimedOutError);
    const repeated: Exchange[] = [];
    for (const exchange of this.#unanswered.values()) {
      if (isRefusal && exchange.id === this.#link?.awaitedId) {
        // It would end the next connection too.
        exchange.settle(cause);
      } else if (exchange.request.onlyReads) {
        exchange.id = 0;
        repeated.push(exchange);
      } else {
        const message = `${cause.message}; the batch may or may not have taken effect`;
        exchange.settle(new DisconnectedError(message));
      }
    }
    this.#unanswered.clear();
    this.#unsent = new Set([...repeated, ...this.#unsent]);
  }

  #attempt(): void {
    this.#retry = undefined;
    this.#attemptCount++;
    this.#link = new Link(this.endpoint, this);
  }

  #giveUp(cause: Error): void {
    clearTimeout(this.#retry);
    for (const exchange of [...this.#unanswered.values(), ...this.#unsent]) exchange.settle(cause);
    this.#unanswered.clear();
    this.#unsent.clear();
    this.#link = this.#retry = undefined;
    this.#abandonedBytes = this.#attemptCount = 0;
  }
}
