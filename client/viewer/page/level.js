// A world's description and geometry, fetched from the daemon.
import { DOOR_FLAG, MOVER, ObjectFlag, OUTDOORS, VOLUME_KINDS } from './daemon.js';
import { planeOf, pointAt, pointsOfItem } from './polygons.js';
import { typicalWidth } from './surroundings.js';
import { Box3, Plane, Vector3 } from './three.js';

const TRIANGLES_PER_REQUEST = 1 << 16;
const TFRAGS_PER_REQUEST = 1 << 10;
const OBJECTS_PER_REQUEST = 1 << 17;
/** A world with more is fetched only around the probe. */
const MAX_TRIANGLES = 1 << 22;
const MAX_VOLUME_TRIANGLES = 1 << 19;
const AXIS_Y = 1;

export function boxAt(bounds, index) {
  return new Box3(pointAt(bounds, 2 * index), pointAt(bounds, 2 * index + 1));
}

class Level {
  /** The bounds of the tfrags that have no triangles, which are drawn as boxes. */
  emptyTfrags = new Map();
  #portalPlanes = [];
  #volumeNames;

  constructor(description, shapes) {
    this.description = description;
    this.objects = description.objects;
    this.clusters = description.clusters;
    this.portals = description.portals;
    this.volumes = description.volumes;
    this.upAxis = description.up === AXIS_Y ? 1 : 2;
    this.up = new Vector3().setComponent(this.upAxis, 1);
    this.box = boxAt(description.bounds, 0);
    this.shapes = shapes;
    this.doors = [...this.portals.flags.keys()].filter((i) => this.portals.flags[i] & DOOR_FLAG);
    const { first_triangles: firsts, triangle_counts: counts, names } = this.volumes;
    const ends = firsts
      .map((first, i) => first + counts[i])
      .filter((end) => end <= MAX_VOLUME_TRIANGLES);
    /** The names of the first volumes, as many as are drawn. */
    this.drawnVolumes = names.slice(0, ends.length);
    this.volumeVertices = new Float32Array(9 * (ends.at(-1) ?? 0));
    this.#volumeNames = new Set(this.drawnVolumes);
    this.isLarge = description.triangle_count > MAX_TRIANGLES;
    /** In a large world, what fetchSurroundings gave last. */
    this.surroundings = null;
    const fetched = this.isLarge ? 0 : description.triangle_count;
    this.vertices = new Float32Array(9 * fetched);
    this.triangleSurfaces = new Int32Array(fetched);
    this.triangleTfrags = new Int32Array(fetched).fill(-1);
    // The description's own numbers stop at 32 bits.
    this.firstTriangles = new Float64Array(this.objects.names.length + 1);
    this.objects.triangle_counts.forEach((count, i) => {
      this.firstTriangles[i + 1] = this.firstTriangles[i] + count;
    });
    /**
     * The height of a person's eyes. A world has no unit, so this is a guess. It scales overlays
     * and speeds.
     */
    this.eyeHeight = 1;
  }

  get size() {
    return this.box.getSize(new Vector3()).length() || 1;
  }

  /** An object's `vertices`, with `surfaces` and perhaps `tfrags`, if they have been fetched. */
  trianglesOf(object) {
    if (this.isLarge) return this.surroundings?.triangles.get(object);
    const [first, end] = this.firstTriangles.subarray(object, object + 2);
    if (first === end) return undefined;
    return {
      vertices: this.vertices.subarray(9 * first, 9 * end),
      surfaces: this.triangleSurfaces.subarray(first, end),
      tfrags: this.triangleTfrags.subarray(first, end),
    };
  }

  corners(portal) {
    return pointsOfItem(this.shapes.first_corners, this.shapes.corners, portal);
  }

  portalPlane(portal) {
    return (this.#portalPlanes[portal] ??= planeOf(this.corners(portal)));
  }

  planes(cluster) {
    const { first_planes: firsts, planes } = this.shapes;
    return Array.from({ length: firsts[cluster + 1] - firsts[cluster] }, (_, i) => {
      const at = 4 * (firsts[cluster] + i);
      return new Plane(new Vector3().fromArray(planes, at), planes[at + 3]);
    });
  }

  /** The planes of a box a little larger than the world. */
  boundingPlanes() {
    const { min, max } = this.box.clone().expandByScalar(this.eyeHeight / 2);
    return [0, 1, 2].flatMap((axis) => [
      new Plane(new Vector3().setComponent(axis, 1), -max.getComponent(axis)),
      new Plane(new Vector3().setComponent(axis, -1), min.getComponent(axis)),
    ]);
  }

  /** The point that a volume leads to, if it has one. */
  target(volume) {
    const point = pointAt(this.volumes.targets, volume);
    return isNaN(point.x) ? undefined : point;
  }

  /** Whether an object is only the mesh that a liquid was made from, and so is drawn as that. */
  isLiquidMesh(object) {
    const { flags, names, triangle_counts: counts } = this.objects;
    const isMarker = counts[object] > 0 && !(flags[object] & ObjectFlag.SOLID);
    return isMarker && this.#volumeNames.has(names[object].replace(/^(.*)-(water|lava).*/is, '$1'));
  }

  volumeName(volume) {
    return `the ${VOLUME_KINDS[this.volumes.kinds[volume]]} ${this.name('volumes', volume)}`;
  }

  /** A part's name for display. `kind` is objects, clusters, portals or volumes. */
  name(kind, index, mover) {
    if (kind === 'objects' && index === MOVER) return `mover ${mover}`;
    if (kind === 'clusters' && index === OUTDOORS) return 'outdoors';
    const name = this[kind].names[index];
    return name ? `“${name}”` : `${kind.slice(0, -1)} ${index}`;
  }
}

function joinColumns(tables) {
  const join = (name) => {
    const columns = tables.map((table) => table[name]);
    if (Array.isArray(columns[0])) return columns.flat();
    const joined = new columns[0].constructor(columns.reduce((sum, each) => sum + each.length, 0));
    columns.reduce((at, column) => (joined.set(column, at), at + column.length), 0);
    return joined;
  };
  return Object.fromEntries(Object.keys(tables[0]).map((name) => [name, join(name)]));
}

async function fetchDescription(client) {
  const parts = [];
  do {
    const first = parts.length * OBJECTS_PER_REQUEST;
    const query = { first_object: first, object_count: OBJECTS_PER_REQUEST };
    parts.push(await client.ask('describe_part', query));
  } while (parts.at(-1).objects.names.length === OBJECTS_PER_REQUEST);
  let keysBefore = 0;
  for (const { object_keys: keys } of parts) {
    keys.first_keys = keys.first_keys.map((first) => first + keysBefore);
    keysBefore += keys.names.length;
  }
  const joined = (name) => joinColumns(parts.map((part) => part[name]));
  return { ...parts[0], objects: joined('objects'), object_keys: joined('object_keys') };
}

/** Calls `report` with what it is fetching, and the fraction of all that is done. */
export async function loadLevel(client, report) {
  report('the description', 0);
  const description = await fetchDescription(client);
  const { triangle_count: triangles, tfrag_count: tfrags } = description;
  const level = new Level(description, await client.ask('shapes'));
  for (let first = 0; 9 * first < level.volumeVertices.length; first += TRIANGLES_PER_REQUEST) {
    const count = Math.min(TRIANGLES_PER_REQUEST, level.volumeVertices.length / 9 - first);
    const part = await client.ask('volume_triangles', { first, count });
    level.volumeVertices.set(part.vertices, 9 * first);
  }
  if (level.isLarge) {
    level.eyeHeight = Math.min(typicalWidth(level) / 6 || 1, level.size / 1000);
    return level;
  }

  for (let first = 0; first < triangles; first += TRIANGLES_PER_REQUEST) {
    report('triangles', 0.1 + (0.6 * first) / triangles);
    const part = await client.ask('triangles', { first, count: TRIANGLES_PER_REQUEST });
    level.vertices.set(part.vertices, 9 * first);
    level.triangleSurfaces.set(part.surfaces, first);
  }
  for (let first = 0; first < tfrags; first += TFRAGS_PER_REQUEST) {
    report('tfrags', 0.7 + (0.2 * first) / tfrags);
    const part = await client.ask('tfrags', { first, count: TFRAGS_PER_REQUEST });
    for (let i = 0; i + 1 < part.first_triangles.length; i++) {
      const members = part.triangles.subarray(part.first_triangles[i], part.first_triangles[i + 1]);
      members.forEach((triangle) => (level.triangleTfrags[triangle] = first + i));
      if (members.length === 0) {
        level.emptyTfrags.set(
          first + i,
          new Box3().setFromArray(part.corners.subarray(24 * i, 24 * i + 24)),
        );
      }
    }
  }
  level.emptyTfrags.forEach((bounds) => level.box.union(bounds));
  level.eyeHeight = level.size / 50;
  return level;
}
