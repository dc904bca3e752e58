// The probe's view as the portals narrow it: each of the daemon's views, within its cluster.
import { NONE, OUTDOORS } from './daemon.js';
import { VIEW } from './palette.js';
import { clip, fan, mean, outline, planeOf, run } from './polygons.js';
import { Ink } from './stage.js';
import { Plane } from './three.js';

/** More would only be a haze. They come nearest first. */
const MOST_VIEWS = 1500;

function facing(plane, point) {
  return plane.distanceToPoint(point) < 0 ? plane.negate() : plane;
}

/** The planes of the pyramid's sides, as a volume. */
function sidesOf(eye, edges) {
  const inward = mean(edges);
  return edges.map((edge, i) => {
    const normal = edge.clone().cross(edges.at(i - 1)).normalize();
    return new Plane().setFromNormalAndCoplanarPoint(normal.dot(inward) > 0 ? normal.negate() : normal, eye);
  });
}

export class Beams {
  constructor(level) {
    this.level = level;
    this.sides = new Ink('faces', VIEW, { opacity: 0.16, buried: 0.02 });
    this.rays = new Ink('lines', VIEW, { opacity: 0.8, buried: 0.12 });
    this.windows = new Ink('faces', VIEW, { opacity: 0.4, buried: 0.06 });
    this.frames = new Ink('lines', 0xffffff, { opacity: 0.9, buried: 0.2 });
  }

  /** Takes a TraceResult, or null to draw nothing. */
  draw(trace, probe) {
    const { level } = this;
    const { eye, forward } = probe;
    const [sides, rays, windows] = [[], [], []];
    const reach = 2 * level.size + level.box.distanceToPoint(eye);
    const ahead = (depth) =>
      new Plane().setFromNormalAndCoplanarPoint(forward, eye.clone().addScaledVector(forward, depth));
    // A view that a cluster hands on unchanged still begins at the portal that last narrowed it.
    const narrowedBy = new Map();
    const count = Math.min(trace?.clusters.length ?? 0, MOST_VIEWS);
    const views = Array.from({ length: count }, (_, i) => {
      const edges = run(trace.first_edges, trace.edges, i);
      const key = edges.map((edge) => edge.toArray()).join();
      if (trace.portals[i] !== NONE) narrowedBy.set(key, trace.portals[i]);
      return { edges, key, cluster: trace.clusters[i], portal: trace.portals[i] };
    });

    for (const { edges, key, cluster, portal } of views) {
      const volume = cluster === OUTDOORS ? [] : level.planes(cluster);
      if (probe.far || cluster === OUTDOORS) volume.push(ahead(probe.far ?? level.size / 6));
      const entrance = portal !== NONE ? portal : cluster === OUTDOORS ? narrowedBy.get(key) : undefined;
      if (entrance !== undefined) volume.push(facing(planeOf(level.corners(entrance)), eye));
      if (portal !== NONE) windows.push(clip(level.corners(portal), sidesOf(eye, edges)));
      const ends = edges.map((edge) => eye.clone().addScaledVector(edge, reach));
      ends.forEach((end, i) => {
        sides.push(clip([eye, ends.at(i - 1), end], volume));
        rays.push(clip([eye, end], volume));
      });
    }
    this.sides.draw(sides.flatMap(fan));
    this.rays.draw(rays.flatMap(outline));
    this.windows.draw(windows.flatMap(fan));
    this.frames.draw(windows.flatMap(outline));
  }
}
