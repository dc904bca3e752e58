/** A column in a query. Points are flat: x, y, z, x, y, z and so on. */
export type Numbers = ArrayLike<number>;

/** A column of ids in a query. Those above `Number.MAX_SAFE_INTEGER` must be bigints. */
export type Ids = ArrayLike<number | bigint>;

/** A column in a result. */
export type Column =
  Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array | BigUint64Array;

/** A list for each item. The lists lie end to end in `values`. */
export class Runs<T extends Column> implements Iterable<T> {
  constructor(
    /** Item `i` has the entries from `firsts[i]` up to `firsts[i + 1]`. */
    public firsts: Uint32Array,
    public values: T,
    /** The values in an entry, such as 3 for a point. */
    readonly width = 1,
  ) {}

  /** The number of items. */
  get length(): number {
    return Math.max(this.firsts.length - 1, 0);
  }

  /** One item's list, as a view of `values`. */
  get(item: number): T {
    if (!(item >= 0 && item < this.length && Number.isInteger(item))) {
      throw new RangeError(`there is no item ${item} among ${this.length}`);
    }
    const { firsts, width } = this;
    return this.values.subarray(firsts[item] * width, firsts[item + 1] * width) as T;
  }

  *[Symbol.iterator](): Iterator<T> {
    for (let item = 0; item < this.length; item++) yield this.get(item);
  }
}
