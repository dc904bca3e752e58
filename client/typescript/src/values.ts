// The schema's types of numbers, and the checks on what users give for them.
import { inspect } from 'node:util';

import type { Column } from './columns.js';
import { InvalidError } from './errors.js';

export interface NumberType {
  /** What holds a column of it. */
  readonly array: (new (length: number) => Column) & { readonly BYTES_PER_ELEMENT: number };
  /** The least and the greatest, if it is whole. */
  readonly range?: readonly [number, number];
  readonly isVarint?: boolean;
}

const SIGNED = [-(2 ** 31), 2 ** 31 - 1] as const;
// JavaScript's `1 << 31` and `~mask` are negative, and stand for the same bits.
const BITS = [-(2 ** 31), 2 ** 32 - 1] as const;
const SAFE = [0, Number.MAX_SAFE_INTEGER] as const;

const types = {
  byte: { array: Uint8Array, range: [0, 255] },
  double: { array: Float64Array },
  fixed32: { array: Uint32Array, range: BITS },
  fixed64: { array: BigUint64Array, range: SAFE },
  float: { array: Float32Array },
  mask: { array: Uint32Array, range: BITS, isVarint: true },
  sfixed32: { array: Int32Array, range: SIGNED },
  sint32: { array: Int32Array, range: SIGNED, isVarint: true },
  uint32: { array: Uint32Array, range: [0, 2 ** 32 - 1], isVarint: true },
  uint64: { array: Float64Array, range: SAFE, isVarint: true },
} as const;

export type NumberTypeName = keyof typeof types;
export const numberTypes: Record<NumberTypeName, NumberType> = types;

export function invalid(place: string, wanted: string, value: unknown): InvalidError {
  const shown = inspect(value, { depth: 0, maxArrayLength: 4, maxStringLength: 40 });
  return new InvalidError(`${place} must be ${wanted}, not ${shown}`);
}

function fits({ array, range }: NumberType, value: unknown): value is number | bigint {
  if (typeof value === 'bigint') {
    return array === BigUint64Array && BigInt.asUintN(64, value) === value;
  }
  if (typeof value !== 'number') return false;
  return !range || (Number.isInteger(value) && value >= range[0] && value <= range[1]);
}

function describe({ array, range }: NumberType): string {
  if (array === BigUint64Array) return 'an id: a bigint below 2^64, or a whole number below 2^53';
  return range ? `a whole number from ${range[0]} to ${range[1]}` : 'a number';
}

/** Refuses what a typed array would change in silence, such as a fraction in a column of ids. */
export function toColumn(
  type: NumberType,
  given: unknown,
  place: string,
  isSingle = false,
): Column {
  if (given instanceof type.array) return given;
  if (typeof given !== 'object' || !given || !('length' in given)) {
    throw invalid(place, 'a flat array of numbers', given);
  }
  const values = given as ArrayLike<unknown>;
  const column = new type.array(values.length);
  const holdsIds = column instanceof BigUint64Array;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!fits(type, value))
      throw invalid(isSingle ? place : `${place}[${i}]`, describe(type), value);
    column[i] = holdsIds ? BigInt(value) : value;
  }
  return column;
}
