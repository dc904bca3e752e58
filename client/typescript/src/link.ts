// One socket: requests out, and replies in.
import net from 'node:net';

import {
  DisconnectedError,
  errorFromWire,
  InvalidError,
  ProtocolError,
  UnsupportedError,
} from './errors.js';
import { frameStart, type Reply, ReplyParser, type RequestHead } from './frames.js';

export interface Endpoint {
  readonly address: string;
  readonly token: string;
  readonly connectTimeoutMs: number;
  readonly maxReplyBytes: number;
}

export interface LinkListener {
  onConnected(): void;
  /** The socket can take more. */
  onWritable(): void;
  onReply(reply: Reply): void;
  /** It is called once, and last. */
  onFailure(cause: Error): void;
}

export function parseAddress(address: string): net.NetConnectOpts {
  const path = /^unix:(.+)$/s.exec(address)?.[1];
  if (path?.startsWith('@') && parseInt(process.versions.node) < 22) {
    // Earlier versions pad the name with NULs, and so miss the socket.
    throw new UnsupportedError(`an abstract socket, such as ${address}, needs Node 22`);
  }
  if (path) return { path: path.replace(/^@/, '\0') };
  const parts = /^\[?(.+?)\]?:(\d+)$/.exec(address);
  if (!parts || Number(parts[2]) > 65535) {
    throw new InvalidError(`the address must be HOST:PORT or unix:PATH, not '${address}'`);
  }
  return { host: parts[1], port: Number(parts[2]), noDelay: true, autoSelectFamily: true };
}

export class Link {
  readonly #address: string;
  readonly #listener: LinkListener;
  readonly #socket: net.Socket;
  #isConnected = false;
  #hasEnded = false;
  #sentCount = 0;
  #answeredCount = 0;

  constructor(endpoint: Endpoint, listener: LinkListener) {
    const { address, connectTimeoutMs, token } = endpoint;
    const parser = new ReplyParser(endpoint.maxReplyBytes);
    this.#address = address;
    this.#listener = listener;
    this.#socket = net.connect({ ...parseAddress(address), timeout: connectTimeoutMs });
    this.#socket.on('connect', () => {
      this.#socket.setTimeout(0);
      this.#isConnected = true;
      if (token) this.write({ token }, new Uint8Array());
      listener.onConnected();
    });
    this.#socket.on('drain', () => {
      listener.onWritable();
    });
    this.#socket.on('data', (chunk) => {
      try {
        for (const reply of parser.take(chunk)) this.#deliver(reply);
      } catch (error) {
        this.#fail(error as Error);
      }
    });
    this.#socket.on('timeout', () => {
      this.#lose(`no answer within ${connectTimeoutMs} ms`);
    });
    this.#socket.on('error', (error: NodeJS.ErrnoException) => {
      this.#lose(error.code ?? error.message);
    });
    this.#socket.on('end', () => {
      this.#lose('the daemon closed it');
    });
  }

  get isWritable(): boolean {
    return this.#isConnected && !this.#socket.writableNeedDrain && this.#socket.writable;
  }

  /** The id of the request whose reply comes next. */
  get awaitedId(): number {
    return this.#answeredCount + 1;
  }

  /** Gives the request's id. */
  write(head: RequestHead, operations: Uint8Array): number {
    const id = ++this.#sentCount;
    this.#socket.cork();
    this.#socket.write(frameStart({ ...head, id }, operations.length));
    this.#socket.write(operations);
    this.#socket.uncork();
    return id;
  }

  /** The listener hears no more. */
  close(): void {
    this.#hasEnded = true;
    this.#socket.destroy();
  }

  #deliver(reply: Reply): void {
    if (reply.closing) throw errorFromWire(reply.error);
    if (reply.id !== this.awaitedId || reply.id > this.#sentCount) {
      throw new ProtocolError(`${this.#address} sent a reply to request ${reply.id} out of turn`);
    }
    this.#answeredCount++;
    this.#listener.onReply(reply);
  }

  #lose(reason: string): void {
    const what = this.#isConnected ? 'lost the connection to' : 'cannot connect to';
    this.#fail(new DisconnectedError(`${what} ${this.#address}: ${reason}`));
  }

  #fail(cause: Error): void {
    if (this.#hasEnded) return;
    this.close();
    this.#listener.onFailure(cause);
  }
}
