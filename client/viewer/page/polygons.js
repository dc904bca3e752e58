// Convex polygons as arrays of points. A volume is the space behind each of its planes.
import { Plane, Vector3 } from './three.js';

export function pointAt(triples, index) {
  return new Vector3().fromArray(triples, 3 * index);
}

/** Returns the points from firsts[item] up to firsts[item + 1]. */
export function pointsOfItem(firsts, triples, item) {
  const points = [];
  for (let i = firsts[item]; i < firsts[item + 1]; i++) points.push(pointAt(triples, i));
  return points;
}

export function centroid(points) {
  return points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
}

/** A polygon's plane, which faces the side from which the corners run anticlockwise. */
export function planeOf(corners) {
  const normal = new Vector3();
  const offsets = corners.map((corner) => corner.clone().sub(corners[0]));
  offsets.slice(1).forEach((offset, i) => normal.add(offsets[i].clone().cross(offset)));
  return new Plane().setFromNormalAndCoplanarPoint(normal.normalize(), corners[0]);
}

function cut(polygon, plane) {
  if (polygon.every((corner) => plane.distanceToPoint(corner) <= 0)) return polygon;
  const kept = [];
  let before = polygon[polygon.length - 1];
  let heightBefore = plane.distanceToPoint(before);
  for (const corner of polygon) {
    const height = plane.distanceToPoint(corner);
    if (height > 0 !== heightBefore > 0) {
      kept.push(new Vector3().lerpVectors(before, corner, heightBefore / (heightBefore - height)));
    }
    if (height <= 0) kept.push(corner);
    before = corner;
    heightBefore = height;
  }
  return kept;
}

/** The part of the polygon inside the volume. */
export function clip(polygon, planes) {
  for (let i = 0; i < planes.length && polygon.length > 0; i++) polygon = cut(polygon, planes[i]);
  return polygon;
}

/** Four offsets of that length, anticlockwise about a unit axis. */
function square(axis, length) {
  const first = new Vector3()
    .setComponent(Math.abs(axis.x) < 0.5 ? 0 : 1, 1)
    .cross(axis)
    .setLength(length);
  const second = axis.clone().cross(first);
  return [first, second, first.clone().negate(), second.clone().negate()];
}

/** The faces of a volume that lies within the sphere. */
export function facesOf(planes, { center, radius }) {
  const faces = planes.map((plane) => {
    const middle = plane.projectPoint(center, new Vector3());
    const whole = square(plane.normal, 2 * radius).map((offset) => offset.add(middle));
    return clip(
      whole,
      planes.filter((other) => other !== plane),
    );
  });
  return faces.filter((face) => face.length >= 3);
}

/** The four sides of a bar between two points, since WebGL's lines are only a pixel wide. */
export function tube(from, to, radius) {
  const along = to.clone().sub(from).normalize();
  const around = square(along, radius);
  return around.map((offset, i) => {
    const previous = around.at(i - 1);
    return [
      from.clone().add(previous),
      from.clone().add(offset),
      to.clone().add(offset),
      to.clone().add(previous),
    ];
  });
}

function pack(polygons, pointCount, write) {
  const values = new Float32Array(
    3 * polygons.reduce((sum, { length }) => sum + pointCount(length), 0),
  );
  let at = 0;
  const put = ({ x, y, z }) => {
    values[at++] = x;
    values[at++] = y;
    values[at++] = z;
  };
  for (const polygon of polygons) write(polygon, put);
  return values;
}

/** The coordinates of triangles that fill the polygons. */
export function packFaces(polygons) {
  return pack(
    polygons,
    (count) => 3 * Math.max(count - 2, 0),
    (polygon, put) => {
      for (let i = 2; i < polygon.length; i++) {
        put(polygon[0]);
        put(polygon[i - 1]);
        put(polygon[i]);
      }
    },
  );
}

/** The coordinates of both ends of each edge. */
export function packEdges(polygons) {
  return pack(
    polygons,
    (count) => 2 * count,
    (polygon, put) => {
      for (let i = 0; i < polygon.length; i++) {
        put(polygon[i]);
        put(polygon[(i + 1) % polygon.length]);
      }
    },
  );
}

export function packPoints(points) {
  return pack(
    [points],
    (count) => count,
    (all, put) => all.forEach(put),
  );
}
