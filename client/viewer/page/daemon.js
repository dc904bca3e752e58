// Asking the daemon, through the bridge. Queries and results have the fields of sightline.proto.

export const NONE = -1;
export const OUTDOORS = -1;
export const MOVER = -2;
export const SPHERE = -2;
export const ObjectFlag = { BLOCKS_SIGHT: 1, GROUND: 4, HIDDEN: 16, MOVABLE: 32 };
export const DOOR_FLAG = 1;
export const PICK_ALL = 3;

/** Thrown when the world has been reloaded, so that the indices on the page are out of date. */
export class Reloaded extends Error {}

/** The latest round trip of each operation, in microseconds. */
export const times = new Map();

/** When the pending request was sent, or null if there is none. */
export let waitingSince = null;

const COLUMN_TYPES = {
  Float32Array,
  Float64Array,
  Int32Array,
  Uint32Array,
  BigUint64Array,
  Uint8Array,
};

async function post(question) {
  waitingSince = performance.now();
  try {
    const response = await fetch('ask', { method: 'POST', body: JSON.stringify(question) });
    return { response, bytes: await response.arrayBuffer() };
  } catch {
    throw new Error('The viewer has stopped. Run “sightline view” again.');
  } finally {
    waitingSince = null;
  }
}

/** Queries one world or instance. It throws Reloaded if the world's hash changes. */
export class WorldClient {
  hash = null;

  constructor(world, instance) {
    this.names = { world: instance ? undefined : world, instance: instance || undefined };
  }

  async ask(operation, query = {}) {
    const { response, bytes } = await post({ ...this.names, operation, query });
    const offset = Number(response.headers.get('Json-Offset'));
    const text = new TextDecoder().decode(new Uint8Array(bytes, offset));
    if (response.status === 502) throw new Error(`The daemon is gone: ${text}\nTrying again…`);
    if (!response.ok) throw new Error(text);
    const reply = JSON.parse(text, (_, value) =>
      value?.column ? new COLUMN_TYPES[value.column](bytes, value.offset, value.length) : value,
    );
    this.hash ??= reply.hash;
    if (reply.hash !== this.hash) throw new Reloaded();
    times.set(operation, reply.microseconds);
    return reply.result;
  }
}
