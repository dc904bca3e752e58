// Convex polygons as arrays of points. A volume is the space behind each of its planes.
import { Plane, Vector3 } from './three.js';

export function pointAt(triples, index) {
  return new Vector3().fromArray(triples, 3 * index);
}

/** The points of one item in a column that `firsts` divides. */
export function run(firsts, triples, item) {
  const length = firsts[item + 1] - firsts[item];
  return Array.from({ length }, (_, i) => pointAt(triples, firsts[item] + i));
}

export function mean(points) {
  return points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
}

/** Its front is the side from which the corners run anticlockwise. */
export function planeOf(corners) {
  const normal = new Vector3();
  const offsets = corners.map((corner) => corner.clone().sub(corners[0]));
  offsets.slice(1).forEach((offset, i) => normal.add(offsets[i].clone().cross(offset)));
  return new Plane().setFromNormalAndCoplanarPoint(normal.normalize(), corners[0]);
}

/** The part of the polygon inside the volume. */
export function clip(polygon, planes) {
  for (const plane of planes) {
    const heights = polygon.map((corner) => plane.distanceToPoint(corner));
    if (heights.every((height) => height <= 0)) continue;
    const kept = [];
    for (let i = 0, before = polygon.length - 1; i < polygon.length; before = i++) {
      if (heights[i] > 0 !== heights[before] > 0) {
        const fraction = heights[before] / (heights[before] - heights[i]);
        kept.push(polygon[before].clone().lerp(polygon[i], fraction));
      }
      if (heights[i] <= 0) kept.push(polygon[i]);
    }
    polygon = kept;
  }
  return polygon;
}

/** The faces of a volume that lies within the sphere. */
export function facesOf(planes, { center, radius }) {
  const faces = planes.map((plane) => {
    const middle = plane.projectPoint(center, new Vector3());
    const across = Math.abs(plane.normal.x) < 0.5 ? new Vector3(1, 0, 0) : new Vector3(0, 1, 0);
    across.cross(plane.normal).setLength(2 * radius);
    const square = [0, 1, 2, 3].map((turn) =>
      across.clone().applyAxisAngle(plane.normal, (turn * Math.PI) / 2).add(middle),
    );
    return clip(square, planes.filter((other) => other !== plane));
  });
  return faces.filter((face) => face.length >= 3);
}

/** Three points for each triangle. */
export function fan(polygon) {
  return polygon.slice(2).flatMap((corner, i) => [polygon[0], polygon[i + 1], corner]);
}

/** Two points for each edge. */
export function outline(polygon) {
  return polygon.flatMap((corner, i) => [polygon.at(i - 1), corner]);
}
