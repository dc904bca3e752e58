// Each viewer's set as the user last read it, so that a lost result loses nothing. The rules are
// under "Lost results" in docs/protocol.md.
import type { Column, Runs } from './columns.js';
import type { Operation, SetList, SetShape } from './operation.js';
import { numberTypes, toColumn } from './values.js';

// Instances can end without this client's knowledge, so the least recently used one goes.
const MOST_INSTANCES = 4096;

type Id = number | bigint;

interface Viewer {
  /** Operations that name it are numbered from 1. */
  lastSent: number;
  /** When the two are equal, the daemon's set is the user's. */
  lastRead: number;
  instanceId: bigint;
  /** One for each of the result's lists. */
  sets: Set<Id>[];
}

class Instance {
  /** By operation, and then by id. */
  readonly viewers = new Map<string, Map<bigint, Viewer>>();
  /** So the daemon may have a set for a viewer that is new here. */
  hasForgotten = false;
}

/** What a query says about sets, copied when it is added to a batch. */
export interface Asked {
  readonly shape: SetShape<unknown, unknown>;
  readonly ids: BigUint64Array;
  readonly forgotten: BigUint64Array;
  readonly whole: boolean;
}

export function copyAsked(
  { sets }: Operation<unknown, unknown>,
  query: unknown,
): Asked | undefined {
  if (!sets) return undefined;
  const { ids, forgotten, whole } = sets.query(query);
  const copy = (given: unknown) =>
    toColumn(numberTypes.fixed64, given ?? [], 'ids').slice() as BigUint64Array;
  return { shape: sets, ids: copy(ids), forgotten: copy(forgotten), whole: whole ?? false };
}

function replaceLists(runs: Runs<Column>, lists: Id[][]): void {
  runs.firsts = new Uint32Array(lists.length + 1);
  for (const [item, list] of lists.entries())
    runs.firsts[item + 1] = runs.firsts[item] + list.length;
  runs.values = new (runs.values.constructor as new (ids: Id[]) => Column)(lists.flat());
}

/** One sending of an operation that has viewers. */
export class SentQuery {
  readonly #asked: Asked;
  readonly #items: { viewer: Viewer; number: number; wasCurrent: boolean }[] = [];

  constructor(name: string, asked: Asked, instance: Instance) {
    this.#asked = asked;
    const viewers = instance.viewers.get(name) ?? new Map<bigint, Viewer>();
    instance.viewers.set(name, viewers);
    for (const id of asked.forgotten) {
      viewers.delete(id);
      instance.hasForgotten = true;
    }
    for (const id of asked.ids) {
      let viewer = viewers.get(id);
      if (!viewer) {
        viewer = { lastSent: Number(instance.hasForgotten), lastRead: 0, instanceId: 0n, sets: [] };
        viewers.set(id, viewer);
      }
      const wasCurrent = viewer.lastRead === viewer.lastSent;
      this.#items.push({ viewer, number: ++viewer.lastSent, wasCurrent });
    }
  }

  get isBehind(): boolean {
    return this.#items.some((item) => !item.wasCurrent);
  }

  /** Turns the result into the changes since the user last read one. Call it once. */
  read(result: unknown, instanceId: bigint, askedForWhole: boolean): void {
    const { shape } = this.#asked;
    const counts = this.#items.map(({ viewer, number, wasCurrent }, item) => {
      // If the user has read a later result, that had these changes too.
      if (number <= viewer.lastRead) return false;
      if (viewer.instanceId !== instanceId) viewer.sets = [];
      viewer.instanceId = instanceId;
      const isValid = shape.isValid(result, item);
      if (isValid || wasCurrent) viewer.lastRead = number;
      return isValid;
    });
    for (const [index, list] of shape.lists(result).entries()) {
      this.#readList(index, list, counts, askedForWhole);
    }
  }

  #readList(index: number, list: SetList, counts: boolean[], askedForWhole: boolean): void {
    const entered: Id[][] = this.#items.map(() => []);
    const left: Id[][] = this.#items.map(() => []);
    for (const [item, { viewer }] of this.#items.entries()) {
      if (!counts[item]) continue;
      const held = (viewer.sets[index] ??= new Set());
      entered[item] = [...list.entered.get(item)];
      left[item] = [...list.left.get(item)];
      if (askedForWhole || this.#asked.whole) {
        const whole = new Set(entered[item]);
        entered[item] = entered[item].filter((id) => !held.has(id));
        left[item] = [...held].filter((id) => !whole.has(id)).sort((a, b) => (a < b ? -1 : 1));
      }
      for (const id of left[item]) held.delete(id);
      for (const id of entered[item]) held.add(id);
    }
    if (!this.#asked.whole && (askedForWhole || counts.includes(false))) {
      replaceLists(list.entered, entered);
      replaceLists(list.left, left);
    }
  }
}

/** Those of one connection, which outlast its sockets. */
export class ViewerSets {
  readonly #instances = new Map<string, Instance>();

  #find(name: string): Instance {
    const instance = this.#instances.get(name) ?? new Instance();
    this.#instances.delete(name);
    this.#instances.set(name, instance);
    if (this.#instances.size > MOST_INSTANCES) {
      const [oldest] = this.#instances.keys();
      this.#instances.delete(oldest);
    }
    return instance;
  }

  /** Call it for each operation, in the order of sending. */
  send(instance: string, operation: string, asked: Asked | undefined): SentQuery | undefined {
    if (asked) return new SentQuery(operation, asked, this.#find(instance));
    if (operation === 'resetInstance') {
      this.#find(instance).viewers.clear();
      this.#find(instance).hasForgotten = true;
    } else if (operation === 'dropInstance') {
      this.#instances.delete(instance);
    }
    return undefined;
  }
}
