// The probe's view as the portals narrow it: each of the daemon's views, within its cluster.
import { NONE, OUTDOORS } from './daemon.js';
import { fading, Ink } from './ink.js';
import { boxAt } from './level.js';
import { Light } from './light.js';
import { VIEW } from './palette.js';
import { clip, facesOf, mean, planeOf, run } from './polygons.js';
import { Plane, Sphere, Vector3 } from './three.js';

/** More would only be a haze. They come nearest first. */
const MOST_VIEWS = 1500;

/** The planes of a pyramid's sides, as a volume. */
function sidesOf(eye, edges) {
  const planes = [];
  for (let i = 0; i < edges.length; i++) {
    const normal = new Vector3().crossVectors(edges[i], edges[(i + 1) % edges.length]);
    if (normal.lengthSq() > 1e-14) planes.push(new Plane(normal.normalize(), -normal.dot(eye)));
  }
  return planes;
}

function viewsOf(trace) {
  const views = Array.from(trace.clusters.slice(0, MOST_VIEWS), (cluster, i) => {
    const edges = run(trace.first_edges, trace.edges, i);
    // So that each side's front is the outside.
    if (planeOf(edges).normal.dot(mean(edges)) > 0) edges.reverse();
    return { cluster, portal: trace.portals[i], entrance: trace.portals[i], edges };
  });
  // A view that a cluster hands on to the outdoors begins at the portal that last narrowed it.
  for (const view of views.filter(({ cluster }) => cluster === OUTDOORS)) {
    const isAlike = ({ edges }) => edges.every((edge, i) => view.edges[i]?.equals(edge));
    view.entrance = views.find((other) => other.portal !== NONE && isAlike(other))?.portal ?? NONE;
  }
  return views;
}

export class Beams {
  #rooms = new Map();

  constructor(level) {
    this.level = level;
    this.light = new Light();
    this.sides = new Ink('faces', VIEW, { opacity: 0.1, cut: true });
    this.rays = new Ink('lines', VIEW, { opacity: 0.9, buried: 0.1, cut: true });
    this.windows = new Ink('faces', VIEW, { opacity: 0.35, buried: 0.08, cut: true });
    this.frames = new Ink('lines', 0xffffff, { buried: 0.25, cut: true });
  }

  /** A cluster's volume, grown a little, since walls often lie in its faces and must be lit. */
  #room(cluster) {
    if (!this.#rooms.has(cluster)) {
      const { level } = this;
      const outdoors = cluster === OUTDOORS;
      const planes = outdoors ? level.limits() : level.planes(cluster);
      planes.forEach((plane) => (plane.constant -= level.eyeHeight / 50));
      const box = outdoors ? level.box.clone() : boxAt(level.clusters.bounds, cluster);
      const around = box.expandByScalar(level.eyeHeight).getBoundingSphere(new Sphere());
      this.#rooms.set(cluster, { planes, around, faces: facesOf(planes, around) });
    }
    return this.#rooms.get(cluster);
  }

  /** The part of its room that lies past a view's entrance and short of the far plane. */
  #stretch({ cluster, entrance }, { eye, forward, far }) {
    const { level } = this;
    const room = this.#room(cluster);
    const ends = far ? [new Plane(forward, -forward.dot(eye) - far)] : [];
    if (entrance !== NONE) {
      const plane = level.portalPlane(entrance).clone();
      const height = plane.distanceToPoint(eye);
      // An eye in a doorway sees both ways.
      if (Math.abs(height) > level.description.tolerance)
        ends.push(height < 0 ? plane.negate() : plane);
    }
    // Most entrances are a face of the room already, and then its own faces serve.
    const cuts = ends.filter((plane) =>
      room.faces.some((face) =>
        face.some((corner) => plane.distanceToPoint(corner) > level.eyeHeight / 25),
      ),
    );
    if (cuts.length === 0) return room;
    const planes = [...room.planes, ...cuts];
    return { planes, faces: facesOf(planes, room.around) };
  }

  /** Takes a TraceResult, or null to draw nothing, the pose that it was asked for, and a light. */
  draw(trace, pose, lightColour) {
    const { level } = this;
    const { eye } = pose;
    const [sides, rays, windows, lit] = [[], [], [], []];
    const reach = 2 * level.size + level.box.distanceToPoint(eye);
    const views = trace ? viewsOf(trace) : [];
    for (const view of views) {
      const { cluster, portal, entrance, edges } = view;
      const { planes, faces } = this.#stretch(view, pose);
      const pyramid = sidesOf(eye, edges);
      const ends = edges.map((edge) => new Vector3().copy(eye).addScaledVector(edge, reach));
      const own = ends.map((end, i) => clip([eye, end, ends[(i + 1) % ends.length]], planes));
      rays.push(...ends.map((end) => clip([eye, end], planes)));
      if (portal !== NONE) windows.push(clip(level.corners(portal), pyramid));
      // A whole view of the outdoors would light the insides of buildings too.
      if (cluster !== OUTDOORS || entrance !== NONE || level.clusters.names.length === 0) {
        sides.push(...own);
        lit.push(...own, ...faces.map((face) => clip(face, pyramid)));
      }
    }
    const strength = fading(views.length);
    this.light.draw(lit, lightColour);
    this.sides.draw(sides, strength ** 2);
    this.rays.draw(rays, strength ** 1.5);
    this.windows.draw(windows, strength ** 2);
    this.frames.draw(windows, strength);
  }
}
