// Clusters, portals and doors.
import { OUTDOORS } from './daemon.js';
import { boxAt } from './level.js';
import * as palette from './palette.js';
import { facesOf, fan, outline } from './polygons.js';
import { Ink } from './stage.js';
import { Sphere, Vector3 } from './three.js';

export class Cells {
  #faces = new Map();
  #drawn = new Set();

  constructor(level) {
    this.level = level;
    this.clusters = new Ink('lines', palette.CLUSTER, { opacity: 0.6, cut: true });
    this.reached = new Ink('lines', palette.REACHED, { opacity: 0.8, buried: 0.15 });
    this.portalFaces = new Ink('faces', palette.PORTAL, { opacity: 0.14, cut: true });
    this.portalEdges = new Ink('lines', palette.PORTAL, { cut: true });
    this.openFaces = new Ink('faces', palette.OPEN, { opacity: 0.2 });
    this.openEdges = new Ink('lines', palette.OPEN, { buried: 0.3, everywhere: true });
    this.shutFaces = new Ink('faces', palette.SHUT, { buried: 0.2, everywhere: true });
  }

  faces(cluster) {
    if (!this.#faces.has(cluster)) {
      const around = boxAt(this.level.clusters.bounds, cluster).getBoundingSphere(new Sphere());
      this.#faces.set(cluster, facesOf(this.level.planes(cluster), around));
    }
    return this.#faces.get(cluster);
  }

  #edges(clusters) {
    return [...clusters].flatMap((cluster) => this.faces(cluster).flatMap(outline));
  }

  /** A large level has many of each, so they are built when first wanted. */
  configure({ clusters, portals }) {
    const { level } = this;
    if (clusters && !this.#drawn.has('clusters')) {
      this.#drawn.add('clusters');
      this.clusters.draw(this.#edges(level.clusters.names.keys()));
    }
    if (portals && !this.#drawn.has('portals')) {
      this.#drawn.add('portals');
      const doors = new Set(level.doors);
      const plain = [...level.portals.names.keys()].filter((portal) => !doors.has(portal));
      const polygons = plain.map((portal) => level.corners(portal));
      this.portalFaces.draw(polygons.flatMap(fan));
      this.portalEdges.draw(polygons.flatMap(outline));
    }
    this.clusters.show(clusters);
    this.portalFaces.show(portals);
    this.portalEdges.show(portals);
  }

  highlight(clusters) {
    this.reached.draw(this.#edges(clusters.filter((cluster) => cluster !== OUTDOORS)));
  }

  setShut(shut) {
    const { level } = this;
    const polygons = (wanted) =>
      level.doors.filter((door) => shut.has(door) === wanted).map((door) => level.corners(door));
    this.openFaces.draw(polygons(false).flatMap(fan));
    this.openEdges.draw(polygons(false).flatMap(outline));
    this.shutFaces.draw(polygons(true).flatMap(fan));
  }

  /** The nearest door along the ray, even behind a wall. */
  pickDoor(ray) {
    const hits = this.level.doors.flatMap((door) => {
      const [first, ...rest] = this.level.corners(door);
      const point = new Vector3();
      const met = rest.slice(1).some((corner, i) => ray.intersectTriangle(first, rest[i], corner, false, point));
      return met ? [{ door, distance: point.distanceTo(ray.origin) }] : [];
    });
    return hits.sort((a, b) => a.distance - b.distance)[0]?.door;
  }
}
