// Requests and replies as they travel: a length, and then the message.
import { LimitError, ProtocolError } from './errors.js';
import { messages } from './generated/operations.js';
import { LENGTH_BYTES, Reader, Writer } from './wire.js';

/** The fields of a Request, but for its operations. */
export interface RequestHead {
  id?: number;
  world?: string | undefined;
  instance?: string | undefined;
  token?: string;
  wholeSets?: boolean;
  clientId?: bigint;
  connectionNumber?: number;
}

export interface WireError {
  code: number;
  message: string;
}

export interface Reply {
  id: number;
  worldHash: bigint;
  instanceId: bigint;
  results: ({ error?: WireError } & Record<string, unknown>)[];
  /** Its code is 0 if there is none. */
  error: WireError;
  closing: boolean;
}

/** All of a frame that comes before its encoded operations. */
export function frameStart(head: RequestHead, operationBytes: number): Uint8Array {
  const fields = new Writer();
  messages.Request.encode(fields, head);
  const start = new Writer();
  start.varint(fields.length + operationBytes);
  start.raw(fields.written);
  return start.written;
}

/** Is fed a socket's bytes, and gives its replies. */
export class ReplyParser {
  #chunks: Buffer[] = [];
  #size = 0;
  /** Nothing can be done with fewer bytes, so a long reply's chunks are joined only once. */
  #needed = 1;

  constructor(readonly mostBytes: number) {}

  *take(chunk: Buffer): Generator<Reply> {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size < this.#needed) return;
    let bytes = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    for (;;) {
      const start = bytes.subarray(0, LENGTH_BYTES).findIndex((byte) => byte < 128) + 1;
      if (start === 0 && bytes.length >= LENGTH_BYTES) {
        throw new ProtocolError('the daemon sent something that is not a frame');
      }
      const size = start && new Reader(bytes).varint();
      if (size > this.mostBytes) {
        throw new LimitError(
          `a reply of ${size} bytes passes the client's maxReplyBytes, ${this.mostBytes}`,
        );
      }
      this.#needed = start ? start + size : bytes.length + 1;
      if (bytes.length < this.#needed) break;
      yield messages.Reply.decode(bytes.subarray(start, start + size)) as Reply;
      bytes = bytes.subarray(start + size);
    }
    this.#chunks = bytes.length > 0 ? [bytes] : [];
    this.#size = bytes.length;
  }
}
