// Draws the probe's frustum in each cluster that it reaches, as the portals narrow it.
import { NONE, OUTDOORS } from './daemon.js';
import { opacityForCount, Overlay } from './overlays.js';
import { boxAt } from './level.js';
import { LightVolumes } from './light-volumes.js';
import { VIEW } from './palette.js';
import { clip, facesOf, centroid, planeOf, pointsOfItem } from './polygons.js';
import { Plane, Sphere, Vector3 } from './three.js';

/** More views than this would hide the level. The daemon lists the nearest first. */
const MAX_VIEWS = 1500;

/** The side planes of a frustum with these edge directions. */
function sidesOf(eye, edges) {
  const planes = [];
  for (let i = 0; i < edges.length; i++) {
    const normal = new Vector3().crossVectors(edges[i], edges[(i + 1) % edges.length]);
    if (normal.lengthSq() > 1e-14) planes.push(new Plane(normal.normalize(), -normal.dot(eye)));
  }
  return planes;
}

function viewsOf(trace) {
  const views = Array.from(trace.clusters.slice(0, MAX_VIEWS), (cluster, i) => {
    const edges = pointsOfItem(trace.first_edges, trace.edges, i);
    // Order the edges so that each side plane faces outward.
    if (planeOf(edges).normal.dot(centroid(edges)) > 0) edges.reverse();
    return { cluster, portal: trace.portals[i], entrance: trace.portals[i], edges };
  });
  // A view that passes from a cluster to the outdoors starts at the last portal that narrowed it.
  for (const view of views.filter(({ cluster }) => cluster === OUTDOORS)) {
    const isAlike = ({ edges }) => edges.every((edge, i) => view.edges[i]?.equals(edge));
    view.entrance = views.find((other) => other.portal !== NONE && isAlike(other))?.portal ?? NONE;
  }
  return views;
}

export class Frusta {
  #volumes = new Map();

  constructor(level) {
    this.level = level;
    this.lightVolumes = new LightVolumes();
    this.sides = new Overlay('faces', VIEW, { opacity: 0.1, cutAway: true });
    this.sideEdges = new Overlay('lines', VIEW, {
      opacity: 0.9,
      occludedOpacity: 0.1,
      cutAway: true,
    });
    this.openings = new Overlay('faces', VIEW, {
      opacity: 0.35,
      occludedOpacity: 0.08,
      cutAway: true,
    });
    this.openingEdges = new Overlay('lines', 0xffffff, { occludedOpacity: 0.25, cutAway: true });
  }

  /** A cluster's volume, grown a little, since walls often lie in its faces and must be lit. */
  #volume(cluster) {
    if (!this.#volumes.has(cluster)) {
      const { level } = this;
      const outdoors = cluster === OUTDOORS;
      const planes = outdoors ? level.boundingPlanes() : level.planes(cluster);
      planes.forEach((plane) => (plane.constant -= level.eyeHeight / 50));
      const box = outdoors ? level.box.clone() : boxAt(level.clusters.bounds, cluster);
      const around = box.expandByScalar(level.eyeHeight).getBoundingSphere(new Sphere());
      this.#volumes.set(cluster, { planes, around, faces: facesOf(planes, around) });
    }
    return this.#volumes.get(cluster);
  }

  /** The part of a view's cluster that lies past its entrance portal and short of the far plane. */
  #trimmedVolume({ cluster, entrance }, { eye, forward, far }) {
    const { level } = this;
    const volume = this.#volume(cluster);
    const ends = far ? [new Plane(forward, -forward.dot(eye) - far)] : [];
    if (entrance !== NONE) {
      const plane = level.portalPlane(entrance).clone();
      const height = plane.distanceToPoint(eye);
      // An eye in a doorway sees both ways.
      if (Math.abs(height) > level.description.tolerance)
        ends.push(height < 0 ? plane.negate() : plane);
    }
    // Most entrances lie in a face of the cluster and cut nothing off, so the cached faces are
    // used.
    const cuts = ends.filter((plane) =>
      volume.faces.some((face) =>
        face.some((corner) => plane.distanceToPoint(corner) > level.eyeHeight / 25),
      ),
    );
    if (cuts.length === 0) return volume;
    const planes = [...volume.planes, ...cuts];
    return { planes, faces: facesOf(planes, volume.around) };
  }

  /** Takes a TraceResult or null, the pose that it was asked for, and the colour of the light. */
  draw(trace, pose, lightColour) {
    const { level } = this;
    const { eye } = pose;
    const [sides, sideEdges, openings, lit] = [[], [], [], []];
    const reach = 2 * level.size + level.box.distanceToPoint(eye);
    const views = trace ? viewsOf(trace) : [];
    for (const view of views) {
      const { cluster, portal, entrance, edges } = view;
      const { planes, faces } = this.#trimmedVolume(view, pose);
      const pyramid = sidesOf(eye, edges);
      const ends = edges.map((edge) => new Vector3().copy(eye).addScaledVector(edge, reach));
      const own = ends.map((end, i) => clip([eye, end, ends[(i + 1) % ends.length]], planes));
      sideEdges.push(...ends.map((end) => clip([eye, end], planes)));
      if (portal !== NONE) openings.push(clip(level.corners(portal), pyramid));
      // An outdoor view that no portal has narrowed is not lit, since it passes through buildings.
      if (cluster !== OUTDOORS || entrance !== NONE || level.clusters.names.length === 0) {
        sides.push(...own);
        lit.push(...own, ...faces.map((face) => clip(face, pyramid)));
      }
    }
    const strength = opacityForCount(views.length);
    this.lightVolumes.draw(lit, lightColour);
    this.sides.draw(sides, strength ** 2);
    this.sideEdges.draw(sideEdges, strength ** 1.5);
    this.openings.draw(openings, strength ** 2);
    this.openingEdges.draw(openings, strength);
  }
}
