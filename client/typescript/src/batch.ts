// Several operations in one request, and so in one round trip.
import type { Target } from './client.js';
import type { Request } from './connection.js';
import { errorFromWire, InvalidError, ProtocolError, type SightlineError } from './errors.js';
import type { Reply } from './frames.js';
import { BatchOperations, messages } from './generated/operations.js';
import type { Operation } from './operation.js';
import { type Asked, copyAsked, type SentQuery, type ViewerSets } from './viewer-sets.js';
import { Writer } from './wire.js';

/** One operation of a batch. */
export interface Pending<R> {
  /** What the same method of a client resolves to. It throws if the operation failed. */
  readonly result: R;
  /** Why the daemon failed this operation alone, if it did. */
  readonly error: SightlineError | undefined;
}

class Step<R> implements Pending<R> {
  error: SightlineError | undefined;
  #result: R | undefined;
  #sent: SentQuery | undefined;
  /** The viewers' sets change only when the user takes the result. */
  #onFirstRead: (() => void) | undefined;

  constructor(
    readonly operation: Operation<unknown, unknown>,
    readonly asked: Asked | undefined,
  ) {}

  get result(): R {
    if (this.error) throw this.error;
    if (!this.#result) {
      throw new InvalidError("the batch has not been answered; await the client's send() first");
    }
    this.#onFirstRead?.();
    this.#onFirstRead = undefined;
    return this.#result;
  }

  begin(sets: ViewerSets, instance: string): SentQuery | undefined {
    this.error = this.#result = this.#onFirstRead = undefined;
    return (this.#sent = sets.send(instance, this.operation.name, this.asked));
  }

  finish(wire: Reply['results'][number], instanceId: bigint, wholeSets: boolean): void {
    const { name } = this.operation;
    if (wire.error) {
      this.error = errorFromWire(wire.error);
    } else if (!wire[name]) {
      this.error = new ProtocolError(`the daemon answered ${name} with another kind of result`);
    } else {
      this.#result = wire[name] as R;
      this.#onFirstRead = () => this.#sent?.read(wire[name], instanceId, wholeSets);
    }
  }
}

/**
 * Has a client's operations, but each only returns a {@link Pending} until a client sends the
 * batch. They take effect in order, and no other request changes the instance between them. A batch
 * copies its arrays, and may be sent again.
 */
export class Batch extends BatchOperations {
  readonly #writer = new Writer();
  readonly #steps: Step<unknown>[] = [];
  #isPending = false;
  #reply: Reply | undefined;

  /** Of the world that answered, or 0. When it changes, so may the indices in results. */
  get worldHash(): bigint {
    return this.#reply?.worldHash ?? 0n;
  }

  /** Of the instance that answered, or 0. When it changes, the name stands for a new instance. */
  get instanceId(): bigint {
    return this.#reply?.instanceId ?? 0n;
  }

  /** @internal */
  get firstError(): SightlineError | undefined {
    return this.#steps.find((step) => step.error)?.error;
  }

  protected submit<Q, R>(operation: Operation<Q, R>, query: Q): Pending<R> {
    return this.add(operation, query);
  }

  /** @internal */
  add<Q, R>(operation: Operation<Q, R>, query: Q): Pending<R> {
    if (this.#isPending) throw new InvalidError(`${operation.name} was added to a pending batch`);
    const before = this.#writer.length;
    try {
      messages.Request.encode(this.#writer, { operations: [{ [operation.name]: query ?? {} }] });
    } catch (error) {
      this.#writer.length = before;
      throw error;
    }
    const step = new Step<R>(operation, copyAsked(operation, query));
    this.#steps.push(step);
    return step;
  }

  /** @internal Makes the request, has `call` answer it, and takes the reply's results. */
  async exchange(
    target: Target,
    sets: ViewerSets,
    call: (request: Request) => Promise<Reply>,
  ): Promise<void> {
    if (this.#isPending) throw new InvalidError('the batch is already pending');
    const steps = this.#steps;
    const sent = steps.flatMap((step) => step.begin(sets, target.instance ?? '') ?? []);
    const wholeSets = sent.some((query) => query.isBehind);
    // Naming a world that is not there would fail the operations that are about the daemon.
    const needsWorld = steps.some((step) => !step.operation.isAboutTheDaemon);
    const head = { ...(needsWorld && target), ...(sent.length > 0 && { wholeSets }) };
    const onlyReads = steps.every((step) => step.operation.onlyReads);
    this.#reply = undefined;
    this.#isPending = true;
    let reply;
    try {
      reply = await call({ head, operations: this.#writer.written, onlyReads });
    } finally {
      this.#isPending = false;
    }
    if (reply.error.code !== 0) throw errorFromWire(reply.error);
    if (reply.results.length !== steps.length) {
      throw new ProtocolError(`${steps.length} operations got ${reply.results.length} results`);
    }
    this.#reply = reply;
    for (const [index, step] of steps.entries()) {
      step.finish(reply.results[index], reply.instanceId, wholeSets);
    }
  }
}
