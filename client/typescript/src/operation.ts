// What the generated tables say of an operation.
import type { Column, Ids, Runs } from './columns.js';

/** The part of a query that bears on the sets that the daemon keeps. */
export interface SetQuery {
  readonly ids: Ids | undefined;
  readonly forgotten?: Ids | undefined;
  readonly whole?: boolean | undefined;
}

export interface SetList {
  readonly entered: Runs<Column>;
  readonly left: Runs<Column>;
}

/** Where an operation such as `interest` has the parts that bear on sets. */
export interface SetShape<Q, R> {
  query(query: Q): SetQuery;
  isValid(result: R, item: number): boolean;
  lists(result: R): SetList[];
}

export interface Operation<Q, R> {
  readonly name: string;
  /** So it is safe to repeat. */
  readonly onlyReads: boolean;
  /** So it needs no world. */
  readonly isAboutTheDaemon: boolean;
  readonly sets?: SetShape<Q, R>;
}
