// A world that is too large to fetch whole is drawn in detail only around the probe. Farther
// objects are drawn as their bounds or as dots, and the landscape from its heights.
import { ObjectFlag } from './daemon.js';

const DETAILED_TRIANGLES = 1 << 18;
const TRIANGLES_PER_REQUEST = 1 << 16;
const OPERATIONS_PER_REQUEST = 128;
const MAX_OUTLINED = 1 << 13;
/** The landscape has this many heights each way from the probe, which spread out with distance. */
const RELIEF_STEPS = 128;
const PICK_LOWEST = 2;

function distanceTo(bounds, object, point) {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const at = 6 * object + axis;
    squared += Math.max(bounds[at] - point[axis], point[axis] - bounds[at + 3], 0) ** 2;
  }
  return Math.sqrt(squared);
}

function widthOf(bounds, object) {
  const sides = [0, 1, 2].map((axis) => bounds[6 * object + 3 + axis] - bounds[6 * object + axis]);
  return Math.max(...sides);
}

/** The median size of some of the objects. */
export function typicalWidth({ objects }) {
  const count = objects.names.length;
  const sample = Array.from({ length: 101 }, (_, i) => Math.floor((i * count) / 101));
  return Float32Array.from(sample, (object) => widthOf(objects.bounds, object)).sort()[50];
}

/** The nearest objects, nearest first. */
function findNearest({ objects }, center) {
  const point = center.toArray();
  const distances = new Float32Array(objects.names.length);
  for (let i = 0; i < distances.length; i++) distances[i] = distanceTo(objects.bounds, i, point);
  const limit = distances.slice().sort()[Math.min(MAX_OUTLINED, distances.length) - 1];
  const nearest = [];
  for (let i = 0; i < distances.length; i++) {
    if (distances[i] <= limit) nearest.push({ object: i, distance: distances[i] });
  }
  return nearest.sort((a, b) => a.distance - b.distance).slice(0, MAX_OUTLINED);
}

async function fetchTriangles(client, level, chosen) {
  const found = new Map();
  const pieces = chosen.flatMap((object) => {
    const total = level.objects.triangle_counts[object];
    found.set(object, { vertices: new Float32Array(9 * total), surfaces: new Int32Array(total) });
    return Array.from({ length: Math.ceil(total / TRIANGLES_PER_REQUEST) }, (_, i) => {
      const start = i * TRIANGLES_PER_REQUEST;
      const count = Math.min(total - start, TRIANGLES_PER_REQUEST);
      return { object, start, query: { first: level.firstTriangles[object] + start, count } };
    });
  });
  for (let first = 0; first < pieces.length; first += OPERATIONS_PER_REQUEST) {
    const some = pieces.slice(first, first + OPERATIONS_PER_REQUEST);
    const queries = some.map(({ query }) => query);
    (await client.askAll('triangles', queries)).forEach(({ vertices, surfaces }, i) => {
      found.get(some[i].object).vertices.set(vertices, 9 * some[i].start);
      found.get(some[i].object).surfaces.set(surfaces, some[i].start);
    });
  }
  return found;
}

function reliefLines(low, middle, high) {
  return Array.from({ length: 2 * RELIEF_STEPS + 1 }, (_, i) => {
    const share = Math.abs(i / RELIEF_STEPS - 1);
    const end = i < RELIEF_STEPS ? low : high;
    return middle + (end - middle) * (0.05 * share + 0.95 * share ** 3);
  });
}

/** Triangles between the lowest floors on a grid, for each object that `isWanted`. */
async function fetchRelief(client, { box, upAxis }, center, isWanted) {
  const middle = box.clampPoint(center, center.clone());
  const axes = [(upAxis + 1) % 3, (upAxis + 2) % 3];
  const [across, along] = axes.map((axis) =>
    reliefLines(...[box.min, middle, box.max].map((point) => point.getComponent(axis))),
  );
  const side = across.length;
  const points = new Float32Array(3 * side * side).fill(box.max.getComponent(upAxis));
  for (let i = 0; i < side * side; i++) {
    points[3 * i + axes[0]] = across[i % side];
    points[3 * i + axes[1]] = along[Math.floor(i / side)];
  }
  const floors = await client.ask('ground', { points: [...points], pick: PICK_LOWEST, ids: true });
  floors.heights.forEach((height, i) => (points[3 * i + upAxis] = height));

  const found = new Map();
  const add = (corners) => {
    const owner = corners.find((corner) => isWanted(floors.objects[corner]));
    if (owner === undefined || corners.some((corner) => isNaN(floors.heights[corner]))) return;
    const object = floors.objects[owner];
    if (!found.has(object)) found.set(object, { vertices: [], surfaces: [] });
    const { vertices, surfaces } = found.get(object);
    corners.forEach((corner) => vertices.push(...points.subarray(3 * corner, 3 * corner + 3)));
    surfaces.push(floors.surfaces[owner]);
  };
  for (let i = 0; i < side * (side - 1); i++) {
    if (i % side < side - 1) {
      add([i, i + 1, i + side + 1]);
      add([i, i + side + 1, i + side]);
    }
  }
  return found;
}

/**
 * Gives `triangles`, a map from objects to what is drawn for them, the other `objects` that are
 * near enough to be outlined, and the `radius` within which nothing small is left out.
 */
export async function fetchSurroundings(client, level, center) {
  const { bounds, flags, triangle_counts: counts } = level.objects;
  const nearest = findNearest(level, center);
  const detailed = new Set();
  let [left, radius] = [DETAILED_TRIANGLES, Infinity];
  for (const { object, distance } of nearest) {
    if (counts[object] <= left) {
      left -= counts[object];
      detailed.add(object);
    } else if (counts[object] <= DETAILED_TRIANGLES) {
      radius = Math.min(radius, distance);
    }
  }
  if (nearest.length === MAX_OUTLINED) radius = Math.min(radius, nearest.at(-1).distance);

  const wide = level.size / 100;
  const isLandscape = (object) =>
    flags[object] & ObjectFlag.GROUND && !detailed.has(object) && widthOf(bounds, object) > wide;
  const withTriangles = [...detailed].filter((object) => counts[object] > 0);
  const triangles = new Map([
    ...(await fetchTriangles(client, level, withTriangles)),
    ...(await fetchRelief(client, level, center, isLandscape)),
  ]);
  const outlined = nearest.map(({ object }) => object).filter((object) => !isLandscape(object));
  return { center, radius, triangles, objects: [...new Set([...outlined, ...triangles.keys()])] };
}
