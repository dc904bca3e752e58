// The overlays of liquids and triggers, and finding one under the pointer.
import { VOLUME_KINDS } from './daemon.js';
import { Overlay } from './overlays.js';
import * as palette from './palette.js';
import { pointAt } from './polygons.js';
import { BOTH_VIEWPORTS } from './renderer.js';
import * as THREE from './three.js';

/** Where the sea and a bottomless liquid end. */
const FAR = 2 ** 30;
const CREASE_DEGREES = 10;
/** Finding the creases of a finer mesh would hold up the page. */
const MAX_OUTLINED_TRIANGLES = 20000;

/** A volume's triangles, with its endless sides brought in to just outside the level. */
function trianglesOf(level, volume) {
  const { first_triangles: firsts, triangle_counts: counts, bounds } = level.volumes;
  const margin = level.size / 20;
  const { min, max } = level.box.clone().expandByScalar(margin);
  const near = (value, axis) => {
    if (value === FAR) return max.getComponent(axis);
    return value === -FAR
      ? Math.min(min.getComponent(axis), bounds[6 * volume + 3 + axis] - margin)
      : value;
  };
  const vertices = level.volumeVertices
    .subarray(9 * firsts[volume], 9 * (firsts[volume] + counts[volume]))
    .map((value, i) => near(value, i % 3));
  return Array.from({ length: counts[volume] }, (_, i) =>
    [0, 1, 2].map((corner) => pointAt(vertices, 3 * i + corner)),
  );
}

/** The edges at which faces meet at an angle, as pairs of points. */
function creasesOf(triangles) {
  if (triangles.length > MAX_OUTLINED_TRIANGLES) return [];
  const mesh = new THREE.BufferGeometry().setFromPoints(triangles.flat());
  const ends = new THREE.EdgesGeometry(mesh, CREASE_DEGREES).attributes.position;
  return Array.from({ length: ends.count / 2 }, (_, i) => [
    pointAt(ends.array, 2 * i),
    pointAt(ends.array, 2 * i + 1),
  ]);
}

export class Volumes {
  constructor(level) {
    this.level = level;
    this.triangles = level.drawnVolumes.map((_, volume) => trianglesOf(level, volume));
    this.overlays = [];
    /** Pairs of a colour and a kind, for the kinds that the level has. */
    this.legend = [];
    for (const kind of new Set(level.volumes.kinds)) this.#draw(kind);
  }

  #draw(kind) {
    const { level } = this;
    const colour = palette.VOLUMES[VOLUME_KINDS[kind]];
    const own = [...this.triangles.keys()].filter((i) => level.volumes.kinds[i] === kind);
    const add = (shape, options, shapes) => {
      this.overlays.push(new Overlay(shape, colour, options));
      this.overlays.at(-1).draw(shapes);
    };
    const isLiquid = VOLUME_KINDS[kind] !== 'trigger';
    // A kill volume may lie under a whole level, so a trigger's faces are faint.
    const faces = isLiquid ? { opacity: 0.4, layer: BOTH_VIEWPORTS } : { opacity: 0.07 };
    const triangles = own.flatMap((volume) => this.triangles[volume]);
    add('faces', faces, triangles);
    const leading = own.filter((volume) => level.target(volume));
    const ways = leading.map((volume) => [this.#centre(volume), level.target(volume)]);
    const creases = own.flatMap((volume) => creasesOf(this.triangles[volume]));
    add('lines', { occludedOpacity: 0.15 }, [...creases, ...ways]);
    const targets = ways.map(([, target]) => target);
    add('points', { size: 9, occludedOpacity: 0.3 }, targets);
    this.legend.push([colour, VOLUME_KINDS[kind]]);
  }

  #centre(volume) {
    const box = new THREE.Box3().setFromPoints(this.triangles[volume].flat());
    return box.getCenter(new THREE.Vector3());
  }

  configure({ volumes }) {
    this.shown = volumes;
    this.overlays.forEach((overlay) => overlay.show(volumes));
  }

  /** The nearest `volume` that is drawn along the ray, with its `distance`. */
  pick(ray) {
    const point = new THREE.Vector3();
    const hits = (this.shown ? this.triangles : []).flatMap((triangles, volume) =>
      triangles.flatMap(([a, b, c]) =>
        ray.intersectTriangle(a, b, c, false, point)
          ? [{ volume, distance: point.distanceTo(ray.origin) }]
          : [],
      ),
    );
    return hits.sort((a, b) => a.distance - b.distance)[0];
  }
}
