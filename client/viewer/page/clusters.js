// The overlays of clusters, portals and doors.
import { OUTDOORS } from './daemon.js';
import { boxAt } from './level.js';
import * as palette from './palette.js';
import { facesOf } from './polygons.js';
import { opacityForCount, Overlay } from './overlays.js';
import { cutaway, INSET_ONLY } from './renderer.js';
import { Sphere, Vector3 } from './three.js';

export class Clusters {
  #faces = new Map();
  #drawn = new Set();

  constructor(level) {
    this.level = level;
    this.clusterEdges = new Overlay('lines', palette.CLUSTER, { opacity: 0.6, cutAway: true });
    this.reachedEdges = new Overlay('lines', palette.REACHED, {
      opacity: 0.8,
      occludedOpacity: 0.15,
      cutAway: true,
    });
    this.portalFaces = new Overlay('faces', palette.PORTAL, { opacity: 0.14, cutAway: true });
    this.portalEdges = new Overlay('lines', palette.PORTAL, { cutAway: true });
    this.openFaces = new Overlay('faces', palette.OPEN, { opacity: 0.3, cutAway: true });
    this.openEdges = new Overlay('lines', palette.OPEN, { occludedOpacity: 0.3, cutAway: true });
    this.shutFaces = new Overlay('faces', palette.SHUT, { occludedOpacity: 0.2, cutAway: true });
    this.shutFacesInInset = new Overlay('faces', palette.SHUT, { layer: INSET_ONLY });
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

  /** A large level has many clusters and portals, so their overlays are built when first shown. */
  configure({ clusters, portals }) {
    const { level } = this;
    if (clusters && !this.#drawn.has('clusters')) {
      this.#drawn.add('clusters');
      this.clusterEdges.draw(
        this.#allFaces(level.clusters.names.keys()),
        opacityForCount(level.clusters.names.length) ** 0.3,
      );
    }
    if (portals && !this.#drawn.has('portals')) {
      this.#drawn.add('portals');
      const doors = new Set(level.doors);
      const plain = [...level.portals.names.keys()].filter((portal) => !doors.has(portal));
      const polygons = plain.map((portal) => level.corners(portal));
      this.portalFaces.draw(polygons, opacityForCount(plain.length));
      this.portalEdges.draw(polygons, opacityForCount(plain.length) ** 0.3);
    }
    this.clusterEdges.show(clusters);
    this.portalFaces.show(portals);
    this.portalEdges.show(portals);
  }

  highlight(clusters) {
    this.reachedEdges.draw(this.#allFaces(clusters.filter((cluster) => cluster !== OUTDOORS)));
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
