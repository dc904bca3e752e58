// The pieces of protobuf's encoding. They know nothing of the schema.
import { LimitError, ProtocolError } from './errors.js';

export const WireType = { Varint: 0, Fixed64: 1, Delimited: 2, Fixed32: 5 } as const;

/** The most that the varint of a length takes. */
export const LENGTH_BYTES = 5;

const MOST_BYTES = 2 ** 30;

export class Writer {
  length = 0;
  #buffer = Buffer.allocUnsafe(256);

  /** What has been written. It does not change when more is. */
  get written(): Uint8Array {
    return this.#buffer.subarray(0, this.length);
  }

  /** Makes room for that many bytes, and gives their offset. */
  #claim(size: number): number {
    const start = this.length;
    if (start + size > MOST_BYTES) {
      throw new LimitError(`a batch or scene passes the limit of ${MOST_BYTES} bytes`);
    }
    if (start + size > this.#buffer.length) {
      // Columns often come in pairs, so the second then fits too.
      const larger = Buffer.allocUnsafe(Math.min(2 * (start + size) + 256, MOST_BYTES));
      larger.set(this.written);
      this.#buffer = larger;
    }
    this.length += size;
    return start;
  }

  #byte(value: number): void {
    const offset = this.#claim(1);
    this.#buffer[offset] = value;
  }

  varint(value: number): void {
    for (; value >= 128; value = Math.floor(value / 128)) this.#byte((value % 128) + 128);
    this.#byte(value);
  }

  tag(number: number, type: number): void {
    this.varint(8 * number + type);
  }

  raw(array: ArrayBufferView): void {
    const offset = this.#claim(array.byteLength);
    this.#buffer.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), offset);
  }

  delimited(number: number, array: ArrayBufferView): void {
    this.tag(number, WireType.Delimited);
    this.varint(array.byteLength);
    this.raw(array);
  }

  /** The length is padded to five bytes, so that the contents need not move once it is known. */
  nested(number: number, writeContents: () => void): void {
    this.tag(number, WireType.Delimited);
    const start = this.#claim(LENGTH_BYTES);
    writeContents();
    const size = this.length - start - LENGTH_BYTES;
    for (let i = 0; i < LENGTH_BYTES; i++) {
      this.#buffer[start + i] = ((size >>> (7 * i)) & 127) | (i < LENGTH_BYTES - 1 ? 128 : 0);
    }
  }
}

export class Reader {
  #position = 0;

  constructor(readonly bytes: Uint8Array) {}

  get isAtEnd(): boolean {
    return this.#position === this.bytes.length;
  }

  /** Exact up to 2^53. The schema sends larger numbers as fixed64. */
  varint(): number {
    for (let value = 0, scale = 1; !this.isAtEnd && scale < 2 ** 64; scale *= 128) {
      const byte = this.bytes[this.#position++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new ProtocolError('a reply has a number that does not end');
  }

  /** The bytes of a value of any wire type but Varint. */
  payload(type: number): Uint8Array {
    let size;
    if (type === WireType.Delimited) size = this.varint();
    else if (type === WireType.Fixed32) size = 4;
    else if (type === WireType.Fixed64) size = 8;
    else throw new ProtocolError(`a reply has a field of wire type ${type}`);
    if (size > this.bytes.length - this.#position) {
      throw new ProtocolError('a reply ends in the middle of a field');
    }
    return this.bytes.subarray(this.#position, (this.#position += size));
  }
}
