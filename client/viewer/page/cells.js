// Clusters, portals and doors.
import { OUTDOORS } from './daemon.js';
import { boxAt } from './level.js';
import * as palette from './palette.js';
import { facesOf } from './polygons.js';
import { fading, Ink } from './ink.js';
import { cutaway, INSET_ONLY } from './stage.js';
import { Sphere, Vector3 } from './three.js';

export class Cells {
  #faces = new Map();
  #drawn = new Set();

  constructor(level) {
    this.level = level;
    this.clusters = new Ink('lines', palette.CLUSTER, { opacity: 0.6, cut: true });
    this.reached = new Ink('lines', palette.REACHED, { opacity: 0.8, buried: 0.15, cut: true });
    this.portalFaces = new Ink('faces', palette.PORTAL, { opacity: 0.14, cut: true });
    this.portalEdges = new Ink('lines', palette.PORTAL, { cut: true });
    this.openFaces = new Ink('faces', palette.OPEN, { opacity: 0.3, cut: true });
    this.openEdges = new Ink('lines', palette.OPEN, { buried: 0.3, cut: true });
    this.shutFaces = new Ink('faces', palette.SHUT, { buried: 0.2, cut: true });
    this.shutFacesInInset = new Ink('faces', palette.SHUT, { layer: INSET_ONLY });
  }

  #facesOf(cluster) {
    if (!this.#faces.has(cluster)) {
      const around = boxAt(this.level.clusters.bounds, cluster).getBoundingSphere(new Sphere());
      this.#faces.set(cluster, facesOf(this.level.planes(cluster), around));
    }
    return this.#faces.get(cluster);
  }

  #allFaces(clusters) {
    return [...clusters].flatMap((cluster) => this.#facesOf(cluster));
  }

  /** A large level has many of each, so they are built when first wanted. */
  configure({ clusters, portals }) {
    const { level } = this;
    if (clusters && !this.#drawn.has('clusters')) {
      this.#drawn.add('clusters');
      this.clusters.draw(
        this.#allFaces(level.clusters.names.keys()),
        fading(level.clusters.names.length) ** 0.3,
      );
    }
    if (portals && !this.#drawn.has('portals')) {
      this.#drawn.add('portals');
      const doors = new Set(level.doors);
      const plain = [...level.portals.names.keys()].filter((portal) => !doors.has(portal));
      const polygons = plain.map((portal) => level.corners(portal));
      this.portalFaces.draw(polygons, fading(plain.length));
      this.portalEdges.draw(polygons, fading(plain.length) ** 0.3);
    }
    this.clusters.show(clusters);
    this.portalFaces.show(portals);
    this.portalEdges.show(portals);
  }

  highlight(clusters) {
    this.reached.draw(this.#allFaces(clusters.filter((cluster) => cluster !== OUTDOORS)));
  }

  setShut(shut) {
    const { level } = this;
    const polygons = (wanted) =>
      level.doors.filter((door) => shut.has(door) === wanted).map((door) => level.corners(door));
    this.openFaces.draw(polygons(false));
    this.openEdges.draw(polygons(false));
    this.shutFaces.draw(polygons(true));
    this.shutFacesInInset.draw(polygons(true));
  }

  /** The nearest door along the ray, even behind a wall. What is cut away does not count. */
  pickDoor(ray) {
    const hits = this.level.doors.flatMap((door) => {
      const [first, ...rest] = this.level.corners(door);
      const point = new Vector3();
      const met = rest
        .slice(1)
        .some((corner, i) => ray.intersectTriangle(first, rest[i], corner, false, point));
      const shown = met && cutaway.distanceToPoint(point) >= 0;
      return shown ? [{ door, distance: point.distanceTo(ray.origin) }] : [];
    });
    return hits.sort((a, b) => a.distance - b.distance)[0]?.door;
  }
}
