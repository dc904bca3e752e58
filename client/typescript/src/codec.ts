// Between plain objects and the schema's messages, by the generated tables.
import { type Column, Runs } from './columns.js';
import { InvalidError, ProtocolError } from './errors.js';
import { invalid, type NumberTypeName, numberTypes, toColumn } from './values.js';
import { Reader, WireType, type Writer } from './wire.js';

export interface Field {
  readonly name: string;
  readonly number: number;
  readonly type: NumberTypeName | 'bool' | 'text' | (() => Message);
  readonly repeated?: boolean;
  readonly oneof?: number;
  /** The number of the field that divides it into runs, and the values in each entry. */
  readonly runs?: { readonly offsets: number; readonly width: number };
  /** Users get it as a part of the runs that it divides. */
  readonly isOffsets?: boolean;
}

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

export class Message {
  readonly #byName = new Map<string, Field>();
  readonly #byNumber = new Map<number, Field>();

  constructor(
    readonly name: string,
    readonly fields: readonly Field[],
  ) {
    for (const field of fields) {
      this.#byName.set(field.name, field);
      this.#byNumber.set(field.number, field);
    }
  }

  /** `place` names the value in errors. */
  encode(writer: Writer, value: unknown, place = this.name): void {
    if (typeof value !== 'object' || !value || Symbol.iterator in value) {
      throw invalid(place, `an object with ${this.#fieldNames()}`, value);
    }
    const chosen: string[] = [];
    for (const [name, member] of Object.entries(value) as [string, unknown][]) {
      const field = this.#byName.get(name);
      if (!field) throw new InvalidError(`${place} has no ${name}, only ${this.#fieldNames()}`);
      if (member === undefined || member === null) continue;
      if (field.oneof !== undefined) {
        // The daemon would end the connection.
        const other = chosen[field.oneof];
        if (other) throw new InvalidError(`${place} takes ${other} or ${name}, not both`);
        chosen[field.oneof] = name;
      }
      const inner =
        this.name === 'Request' || this.name === 'Operation' ? name : `${place}.${name}`;
      (field.repeated ? encodeList : encodeSingle)(writer, field, member, inner);
    }
  }

  #fieldNames(): string {
    return this.fields.map((field) => field.name).join(', ') || 'no fields';
  }

  /** The result shares no memory with the bytes. Fields that a later daemon adds are skipped. */
  decode(bytes: Uint8Array): unknown {
    const found: unknown[] = [];
    for (const reader = new Reader(bytes); !reader.isAtEnd;) {
      const tag = reader.varint();
      const wireType = tag & 7;
      const raw = wireType === WireType.Varint ? reader.varint() : reader.payload(wireType);
      const field = this.#byNumber.get(tag >>> 3);
      if (!field) continue;
      const value = decodeValue(field, raw);
      if (isObjectList(field)) ((found[field.number] ??= []) as unknown[]).push(value);
      else found[field.number] = value;
    }
    const decoded: Record<string, unknown> = {};
    for (const field of this.fields) {
      if (field.isOffsets || (field.oneof !== undefined && !(field.number in found))) continue;
      const value = found[field.number] ?? defaultOf(field);
      const firsts =
        field.runs && ((found[field.runs.offsets] ?? new Uint32Array()) as Uint32Array);
      decoded[field.name] = firsts ? new Runs(firsts, value as Column, field.runs.width) : value;
    }
    return decoded;
  }
}

/** Whether each entry travels as a field of its own, where a column travels whole. */
function isObjectList({ repeated, type }: Field): boolean {
  return repeated === true && (type === 'text' || typeof type === 'function');
}

function encodeVarints(writer: Writer, type: NumberTypeName, column: Column): void {
  for (const value of column as Iterable<number>) {
    writer.varint(type === 'sint32' ? ((value << 1) ^ (value >> 31)) >>> 0 : value);
  }
}

function encodeSingle(
  writer: Writer,
  { number, type }: Field,
  value: unknown,
  place: string,
): void {
  if (typeof type === 'function') {
    writer.nested(number, () => {
      type().encode(writer, value, place);
    });
  } else if (type === 'text') {
    if (typeof value !== 'string') throw invalid(place, 'a string', value);
    writer.delimited(number, Buffer.from(value));
  } else if (type === 'bool') {
    if (typeof value !== 'boolean') throw invalid(place, 'true or false', value);
    writer.tag(number, WireType.Varint);
    writer.varint(Number(value));
  } else {
    const column = toColumn(numberTypes[type], [value], place, true);
    if (numberTypes[type].isVarint) {
      writer.tag(number, WireType.Varint);
      encodeVarints(writer, type, column);
    } else {
      writer.tag(number, column.byteLength === 4 ? WireType.Fixed32 : WireType.Fixed64);
      writer.raw(column);
    }
  }
}

function encodeList(writer: Writer, field: Field, values: unknown, place: string): void {
  if (isObjectList(field)) {
    if (!Array.isArray(values)) throw invalid(place, 'an array', values);
    for (const [index, value] of values.entries()) {
      encodeSingle(writer, field, value, `${place}[${index}]`);
    }
    return;
  }
  const type = field.type as NumberTypeName;
  const column = toColumn(numberTypes[type], values, place);
  if (column.length === 0) return;
  if (numberTypes[type].isVarint) {
    writer.nested(field.number, () => {
      encodeVarints(writer, type, column);
    });
  } else {
    writer.delimited(field.number, column);
  }
}

function fromVarint(type: NumberTypeName, value: number): number {
  return type === 'sint32' ? (value >>> 1) ^ -(value & 1) : value;
}

function decodeColumn(name: string, type: NumberTypeName, bytes: Uint8Array): Column {
  const { array, isVarint } = numberTypes[type];
  if (isVarint) {
    const column = new array(bytes.filter((byte) => byte < 128).length);
    const reader = new Reader(bytes);
    for (let i = 0; !reader.isAtEnd; i++) column[i] = fromVarint(type, reader.varint());
    return column;
  }
  if (bytes.length % array.BYTES_PER_ELEMENT !== 0) {
    throw new ProtocolError(`a reply has ${bytes.length} bytes of ${name}, which are ${type}s`);
  }
  // A copy, since the bytes may lie at any offset and a typed array may not.
  const column = new array(bytes.length / array.BYTES_PER_ELEMENT);
  new Uint8Array(column.buffer).set(bytes);
  return column;
}

function decodeValue({ name, type, repeated }: Field, raw: number | Uint8Array): unknown {
  if (typeof type === 'function' || type === 'text') {
    if (typeof raw !== 'number') return type === 'text' ? utf8.decode(raw) : type().decode(raw);
  } else if (type === 'bool' || (numberTypes[type].isVarint && !repeated)) {
    if (typeof raw === 'number') return type === 'bool' ? raw !== 0 : fromVarint(type, raw);
  } else if (typeof raw !== 'number') {
    const column = decodeColumn(name, type, raw);
    return repeated ? column : column[0];
  }
  throw new ProtocolError(`a reply has ${name} with the wrong wire type`);
}

function defaultOf(field: Field): unknown {
  const { type } = field;
  if (isObjectList(field)) return [];
  if (typeof type === 'function') return type().decode(new Uint8Array());
  if (type === 'text') return '';
  if (type === 'bool') return false;
  if (field.repeated) return new numberTypes[type].array(0);
  return type === 'fixed64' ? 0n : 0;
}
