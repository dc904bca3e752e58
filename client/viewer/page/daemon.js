// Asking the daemon, through the gateway. Queries and results have the fields of sightline.proto.

export const NONE = -1;
export const OUTDOORS = -1;
export const MOVER = -2;
export const SPHERE = -2;
export const ObjectFlag = { BLOCKS_SIGHT: 1, GROUND: 4, SOLID: 7, HIDDEN: 16, MOVABLE: 32 };
export const DOOR_FLAG = 1;
export const PICK_ALL = 3;
export const VOLUME_KINDS = ['none', 'water', 'slime', 'lava', 'trigger'];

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

async function post(request) {
  waitingSince = performance.now();
  try {
    const response = await fetch('v1/request', { method: 'POST', body: JSON.stringify(request) });
    return { response, bytes: await response.arrayBuffer() };
  } catch {
    throw new Error('The viewer has stopped. Run “sightline view” again.');
  } finally {
    waitingSince = null;
  }
}

/** The viewer's own form of a reply, which columns.h describes. */
function decode(bytes) {
  const end = bytes.byteLength - 4;
  const start = new DataView(bytes).getUint32(end, true);
  return JSON.parse(new TextDecoder().decode(bytes.slice(start, end)), (_, value) =>
    value?.column ? new COLUMN_TYPES[value.column](bytes, value.offset, value.length) : value,
  );
}

/** Queries one world or instance. It throws Reloaded if the world's hash changes. */
export class WorldClient {
  hash = null;

  constructor(world, instance) {
    this.names = { world: instance ? undefined : world, instance: instance || undefined };
  }

  async ask(operation, query = {}) {
    return (await this.askAll(operation, [query]))[0];
  }

  /** Sends several queries of one kind in one request. */
  async askAll(operation, queries) {
    const operations = queries.map((query) => ({ [operation]: query }));
    const { response, bytes } = await post({ ...this.names, operations });
    if (!response.ok) {
      const { message } = JSON.parse(new TextDecoder().decode(bytes)).error;
      const gone = response.status === 502 || response.status === 504;
      throw new Error(gone ? `The daemon is gone: ${message}\nTrying again…` : message);
    }
    const reply = decode(bytes);
    const failed = reply.results.find((result) => result.error);
    if (failed) throw new Error(failed.error.message);
    this.hash ??= reply.world_hash;
    if (reply.world_hash !== this.hash) throw new Reloaded();
    const milliseconds = Number(response.headers.get('Server-Timing').split('dur=')[1]);
    times.set(operation, Math.round(1000 * milliseconds));
    return reply.results.map((result) => result[operation]);
  }
}
