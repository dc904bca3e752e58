import { Batch } from './batch.js';
import { Connection, LONGEST_TIMER_MS } from './connection.js';
import {
  ClientOperations,
  messages,
  unloadOperation,
  uploadOperation,
} from './generated/operations.js';
import type { Scene } from './generated/types.js';
import type { Operation } from './operation.js';
import { invalid } from './values.js';
import { Writer } from './wire.js';

/** Small enough that taking one in does not hold up the daemon's other clients. */
const SLICE_BYTES = 256 * 1024;

/** What a client's requests are about. */
export interface Target {
  /** Default: the daemon's only world, or the instance's. */
  readonly world?: string | undefined;
  /** Default: the world as it was loaded. */
  readonly instance?: string | undefined;
}

export interface ClientOptions extends Target {
  /** `HOST:PORT` or `unix:PATH`. Default: `$SIGHTLINE_SERVER`, then `127.0.0.1:7370`. */
  readonly address?: string | undefined;
  /** Default: `$SIGHTLINE_TOKEN`. */
  readonly token?: string | undefined;
  /** For each request. Default 30,000. It may be `Infinity`. */
  readonly timeoutMs?: number | undefined;
  /** For each attempt to connect. Default 5,000. */
  readonly connectTimeoutMs?: number | undefined;
  /** How long to try after losing the connection. Default 5,000. With 0, it never reconnects. */
  readonly reconnectMs?: number | undefined;
  /** A longer reply ends the connection. Default 256 MiB. */
  readonly maxReplyBytes?: number | undefined;
}

export interface CallOptions {
  /** In place of the client's. */
  readonly timeoutMs?: number | undefined;
  /** Gives the request up as a time-out does, but rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

export interface SendOptions extends CallOptions {
  /** With false, an operation's error stays in its `Pending`, and does not reject the batch. */
  readonly check?: boolean | undefined;
}

function amount(name: string, value: unknown): number {
  if (typeof value !== 'number' || !(value >= 0)) throw invalid(name, 'a number from 0', value);
  return value;
}

function checkedTarget({ world, instance }: Target): Target {
  for (const [place, name] of Object.entries({ world, instance })) {
    if (name !== undefined && (typeof name !== 'string' || name === '')) {
      throw invalid(place, 'a name', name);
    }
  }
  return { world, instance };
}

/** Asks a daemon. Calls that overlap share the connection, and are answered in order. */
export class Client extends ClientOperations {
  readonly #connection: Connection;
  readonly #target: Target;
  readonly #timeoutMs: number;
  #worldHash = 0n;

  private constructor(connection: Connection, target: Target, timeoutMs: number) {
    super();
    this.#connection = connection;
    this.#target = checkedTarget(target);
    this.#timeoutMs = amount('timeoutMs', timeoutMs);
  }

  /** Resolves once the daemon has answered, so a wrong address or token shows here. */
  static async connect(options: ClientOptions = {}): Promise<Client> {
    if (typeof options !== 'object') throw invalid('options', 'an object', options);
    const connectTimeoutMs = amount('connectTimeoutMs', options.connectTimeoutMs ?? 5000);
    const endpoint = {
      address: options.address || process.env.SIGHTLINE_SERVER || '127.0.0.1:7370',
      token: (options.token ?? process.env.SIGHTLINE_TOKEN ?? '').trim(),
      connectTimeoutMs: Math.min(connectTimeoutMs, LONGEST_TIMER_MS),
      maxReplyBytes: amount('maxReplyBytes', options.maxReplyBytes ?? 256 * 2 ** 20),
    };
    const connection = new Connection(endpoint, amount('reconnectMs', options.reconnectMs ?? 5000));
    const client = new Client(connection, options, options.timeoutMs ?? 30_000);
    try {
      await client.ping({ timeoutMs: connectTimeoutMs });
    } catch (error) {
      client.close();
      throw error;
    }
    return client;
  }

  /** Of the world that last answered. When it changes, so may the indices in results. */
  get worldHash(): bigint {
    return this.#worldHash;
  }

  /** The connections made so far. When it rises, the instances that were not `lasting` are gone. */
  get connectionCount(): number {
    return this.#connection.socketCount;
  }

  /** A client for an instance or for another world, which shares this connection. */
  on(target: Target): Client {
    if (typeof target !== 'object') throw invalid('target', '{ world, instance }', target);
    const world = target.world ?? this.#target.world;
    return new Client(this.#connection, { world, instance: target.instance }, this.#timeoutMs);
  }

  /** Answers the batch. It rejects with the first error among the operations, if there is one. */
  async send(batch: Batch, { check = true, signal, timeoutMs }: SendOptions = {}): Promise<void> {
    const connection = this.#connection;
    const limit = amount('timeoutMs', timeoutMs ?? this.#timeoutMs);
    await batch.exchange(this.#target, connection.viewerSets, (request) =>
      connection.call(request, limit, signal),
    );
    this.#worldHash = batch.worldHash || this.#worldHash;
    if (check && batch.firstError) throw batch.firstError;
  }

  /** Resolves once the daemon has answered an empty request. */
  ping(options?: CallOptions): Promise<void> {
    return this.send(new Batch(), options);
  }

  /**
   * Serves the scene under that name, in place of any world that had it, and gives its hash. The
   * time-out is for each of its requests. Later requests on this connection wait for the build.
   */
  async upload(world: string, scene: Scene, options?: CallOptions): Promise<bigint> {
    const target = this.on({ world });
    const writer = new Writer();
    messages.Scene.encode(writer, scene, 'scene');
    // An upload must have some bytes, and even an empty scene has an axis.
    if (writer.length === 0) messages.Scene.encode(writer, { up: 0 });
    const sendSlices = async () => {
      let hash = 0n;
      for (let offset = 0; offset < writer.length; offset += SLICE_BYTES) {
        const slice = writer.written.subarray(offset, offset + SLICE_BYTES);
        const query = { totalBytes: writer.length, offset, slice };
        ({ hash } = await target.submit(uploadOperation, query, options));
      }
      return hash;
    };
    return (this.#connection.uploads = this.#connection.uploads.then(sendSlices, sendSlices));
  }

  /** Stops serving the world. Its instances keep it until they end. */
  async unload(world: string, options?: CallOptions): Promise<void> {
    await this.on({ world }).submit(unloadOperation, {}, options);
  }

  /** Ends the connection, for every client that shares it. Pending calls reject. */
  close(): void {
    this.#connection.close();
  }

  protected async submit<Q, R>(
    operation: Operation<Q, R>,
    query: Q,
    options?: CallOptions,
  ): Promise<R> {
    const batch = new Batch();
    const pending = batch.add(operation, query);
    await this.send(batch, options);
    return pending.result;
  }
}
