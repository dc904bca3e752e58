// The tool that moves a sphere, a capsule or a box between two points.
import { fields } from './fields.js';
import * as palette from './palette.js';
import { number, numbers } from './panel.js';
import { pointAt } from './polygons.js';
import * as THREE from './three.js';
import { describeBlocker, isFloor, LineTool } from './tool.js';

const SWEEP_CLEAR = 0;
const SWEEP_INSIDE = 2;
const SEGMENTS = 16;

/** The shape that the panel asks for. It reaches `below` under its point, and `above` over it. */
function chosenShape({ level, settings }) {
  const radius = fields.radius.value ?? level.eyeHeight / 5;
  const height = fields.height.value ?? 1.1 * level.eyeHeight;
  if (settings.shape === 'sphere')
    return { radius, below: radius, above: radius, query: { radius } };
  if (settings.shape === 'capsule') {
    const above = Math.max(height, 2 * radius);
    return { radius, below: 0, above, query: { radius, height: above } };
  }
  const corner = (side, rise) => [0, 1, 2].map((axis) => (axis === level.upAxis ? rise : side));
  const box = [...corner(-radius, 0), ...corner(radius, height)];
  return { radius, below: 0, above: height, query: { box } };
}

/** Its faces around its point, with Y up. */
function facesOf({ radius, below, above, query }) {
  const around = (angle, distance, height) =>
    new THREE.Vector3(distance * Math.cos(angle), height, distance * Math.sin(angle));
  // A sphere is a capsule with no middle, and a box has four sides.
  const cap = (from, centre) =>
    Array.from({ length: SEGMENTS / 4 + 1 }, (_, i) => {
      const latitude = from + (2 * Math.PI * i) / SEGMENTS;
      return [radius * Math.cos(latitude), centre + radius * Math.sin(latitude)];
    });
  const corner = radius * Math.SQRT2;
  const profile = query.box
    ? [
        [0, 0],
        [corner, 0],
        [corner, above],
        [0, above],
      ]
    : [...cap(-Math.PI / 2, radius - below), ...cap(0, above - radius)];
  const sides = query.box ? 4 : SEGMENTS;
  return profile.slice(1).flatMap(([distance, height], ring) =>
    Array.from({ length: sides }, (_, side) => {
      const [from, to] = [side, side + 1].map((i) => (2 * Math.PI * (i + 0.5)) / sides);
      const [lastDistance, lastHeight] = profile[ring];
      return [
        around(from, lastDistance, lastHeight),
        around(to, lastDistance, lastHeight),
        around(to, distance, height),
        around(from, distance, height),
      ];
    }),
  );
}

export class SweepTool extends LineTool {
  hint = 'Click two points, and the shape moves from one to the other. Choose it in the panel.';
  startFaces = this.overlay('faces', 0xffffff, { opacity: 0.3, occludedOpacity: 0.1 });
  clearFaces = this.overlay('faces', palette.OPEN, { opacity: 0.55, occludedOpacity: 0.12 });
  blockedFaces = this.overlay('faces', palette.SHUT, { opacity: 0.55, occludedOpacity: 0.12 });

  /** The shape's size may change after the click, so the hit is kept. */
  endAt(hit) {
    return hit;
  }

  /** Where the shape stands just clear of a floor, or of a wall at its middle. */
  #place({ radius, below, above, query }, { point, normal }) {
    const { up } = this.level;
    const upright = Math.abs(normal.dot(up));
    const halfHeight = (above + below) / 2;
    const sideways = normal.clone().projectOnPlane(up).manhattanLength();
    const reach = query.box
      ? radius * sideways + halfHeight * upright
      : radius + (halfHeight - radius) * upright;
    const centre = isFloor(this.level, normal)
      ? point.clone().addScaledVector(up, (reach + radius / 4) / upright)
      : point.clone().addScaledVector(normal, reach + radius / 4);
    return centre.addScaledVector(up, below - halfHeight);
  }

  #facesAt(shape, point) {
    const upright = new THREE.Quaternion().setFromUnitVectors(
      new THREE.Vector3(0, 1, 0),
      this.level.up,
    );
    return facesOf(shape).map((face) =>
      face.map((corner) => corner.applyQuaternion(upright).add(point)),
    );
  }

  async answer({ client, shut }) {
    const { level, ends } = this;
    const shape = chosenShape(this.session);
    const [from, to] = ends.map((hit) => this.#place(shape, hit));
    this.endPoints.draw([from, to].filter(Boolean));
    this.startFaces.draw(from ? this.#facesAt(shape, from) : []);
    if (!to) return from ? `From ${numbers(from)}. Click the other end.` : '';
    const line = { origins: from.toArray(), targets: to.toArray() };
    const result = await client.ask('sweep', { ...line, ...shape.query, shut });
    if (ends !== this.ends) return '';

    const clear = result.statuses[0] === SWEEP_CLEAR;
    const stop = clear ? to : from.clone().lerp(to, result.fractions[0]);
    const touched = pointAt(result.points, 0);
    this.drawLine(from, stop, to, clear ? [] : [touched]);
    const faces = this.#facesAt(shape, stop);
    this.clearFaces.draw(clear ? faces : []);
    this.blockedFaces.draw(clear ? [] : faces);

    const route = `From ${numbers(from)} to ${numbers(to)}.`;
    const length = number(from.distanceTo(to));
    if (clear) return `${route}\nClear, for all its length of ${length}.`;
    const blocker = describeBlocker(level, result);
    if (result.statuses[0] === SWEEP_INSIDE) return `${route}\nIt starts inside ${blocker}.`;
    return (
      `${route}\nBlocked by ${blocker}, which it touches at ${numbers(touched)}.\n` +
      `It stops at ${numbers(stop)}, after ${number(from.distanceTo(stop))} of ${length}.`
    );
  }
}
