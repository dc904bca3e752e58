// The level's objects, and an instance's movers: drawing them, and finding them under the pointer.
import { MOVER, NONE, ObjectFlag, OUTDOORS, SPHERE } from './daemon.js';
import { boxAt } from './level.js';
import { LevelMaterials } from './material.js';
import { UNSEEN } from './palette.js';
import { pointAt } from './polygons.js';
import { camera, cutaway, redraw, replaceGeometry, scene } from './renderer.js';
import * as THREE from './three.js';

const MIN_WALKABLE_COSINE = Math.cos((50 * Math.PI) / 180);

// All fill the box from -0.5 to 0.5.
const CUBE = new THREE.BoxBufferGeometry().toNonIndexed().attributes.position.array;
const BALL = new THREE.IcosahedronBufferGeometry(0.5, 2).attributes.position.array;
const DIAMOND = new THREE.OctahedronBufferGeometry(0.5).attributes.position.array;

function fitToBox(box, minSize) {
  const size = box.getSize(new THREE.Vector3()).max(new THREE.Vector3(minSize, minSize, minSize));
  return new THREE.Matrix4().scale(size).setPosition(box.getCenter(new THREE.Vector3()));
}

/**
 * Parts merged into one mesh, for one draw call. Each has `vertices`, a `key` and an optional
 * `matrix`.
 */
class Batch {
  parts = [];

  constructor(level, materials, options) {
    this.level = level;
    this.walkableOnly = Boolean(options?.stripesOnly);
    this.material = materials.material(options);
    this.mesh = new THREE.Mesh(undefined, this.material);
    this.mesh.onBeforeRender = (_renderer, _scene, eye) => {
      const { normal, constant } = cutaway;
      const plane = eye === camera ? [...normal.toArray(), constant] : [0, 0, 0, 1];
      materials.uniforms.cutaway.value.fromArray(plane);
      Object.assign(this.material, { uniformsNeedUpdate: true });
    };
    scene.add(this.mesh);
  }

  fill(parts) {
    const { level } = this;
    const count = parts.reduce((sum, part) => sum + part.vertices.length / 3, 0);
    const [position, keys] = [new Float32Array(3 * count), new Float32Array(3 * count)];
    const vertexFlags = new Uint8Array(2 * count);
    const [face, normal] = [new THREE.Triangle(), new THREE.Vector3()];
    const corners = [face.a, face.b, face.c];
    let vertex = 0;
    for (const part of parts) {
      const { vertices, matrix, key, flags, cutAway, surfaces, tfrags, tfrag = NONE } = part;
      const order = matrix?.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
      part.start = vertex;
      part.box = new THREE.Box3();
      for (let i = 0; i < vertices.length / 9; i++) {
        corners.forEach((corner, j) => corner.fromArray(vertices, 9 * i + 3 * order[j]));
        if (matrix) corners.forEach((corner) => corner.applyMatrix4(matrix));
        const walkable =
          flags & ObjectFlag.GROUND && face.getNormal(normal).dot(level.up) > MIN_WALKABLE_COSINE;
        for (const corner of corners) {
          part.box.expandByPoint(corner);
          corner.toArray(position, 3 * vertex);
          keys[3 * vertex] = key;
          keys[3 * vertex + 1] = tfrags?.[i] ?? tfrag;
          keys[3 * vertex + 2] = surfaces?.[i] ?? NONE;
          vertexFlags[2 * vertex] = cutAway;
          vertexFlags[2 * vertex++ + 1] = Number(walkable);
        }
      }
    }
    this.parts = parts;
    this.position = position;
    this.vertexFlags = vertexFlags;
    replaceGeometry(this.mesh, {
      position: [position, 3],
      keys: [keys, 3],
      vertexFlags: [vertexFlags, 2],
    });
  }

  /** Returns the ray's hits. With `asDrawn`, it skips whatever is not drawn. */
  cast(ray, asDrawn) {
    const { position, vertexFlags } = this;
    const hits = [];
    const culled = asDrawn && this.material.side === THREE.FrontSide;
    const [face, point] = [new THREE.Triangle(), new THREE.Vector3()];
    for (const { box, start, vertices, cutAway, key, flags } of this.parts) {
      if (!ray.intersectsBox(box)) continue;
      for (let at = 3 * start; at < 3 * start + vertices.length; at += 9) {
        face.a.fromArray(position, at);
        face.b.fromArray(position, at + 3);
        face.c.fromArray(position, at + 6);
        if (!ray.intersectTriangle(face.a, face.b, face.c, culled, point)) continue;
        if (asDrawn && cutAway && cutaway.distanceToPoint(point) < 0) continue;
        if (asDrawn && this.walkableOnly && !vertexFlags[(2 * at) / 3 + 1]) continue;
        const normal = face.getNormal(new THREE.Vector3());
        if (normal.dot(ray.direction) > 0) normal.negate();
        hits.push({
          key,
          flags,
          normal,
          point: point.clone(),
          distance: point.distanceTo(ray.origin),
        });
      }
    }
    return hits;
  }
}

/** The bounds of each system's objects, extended upward without end. */
function buildingBounds({ objects, upAxis }) {
  const boxes = new Map();
  objects.systems.forEach((system, i) => {
    const box = boxAt(objects.bounds, i);
    box.max.setComponent(upAxis, Infinity);
    if (system !== OUTDOORS) boxes.set(system, boxes.get(system)?.union(box) ?? box);
  });
  return [...boxes.values()];
}

/** The centres of the objects that are not drawn in any other way. */
function centersApartFrom({ bounds, flags }, drawn) {
  const centers = [];
  flags.forEach((own, i) => {
    if (own & (ObjectFlag.HIDDEN | ObjectFlag.MOVABLE) || drawn.has(i)) return;
    for (let at = 6 * i; at < 6 * i + 3; at++) centers.push((bounds[at] + bounds[at + 3]) / 2);
  });
  return new Float32Array(centers);
}

export class Meshes {
  /** The key of moverIds[i] is the number of objects + i. An object's key is its index. */
  moverIds = [];

  constructor(level) {
    const { objects } = level;
    this.level = level;
    this.materials = new LevelMaterials(level);
    // The cutaway removes buildings, but not the landscape around them.
    this.buildings = buildingBounds(level);
    /** Objects much larger than a person, such as terrain and walls. They are usually visible. */
    this.scenery = new Set(
      [...objects.names.keys()].filter(
        (i) => boxAt(objects.bounds, i).getSize(new THREE.Vector3()).length() > 6 * level.eyeHeight,
      ),
    );
    this.staticBatch = new Batch(level, this.materials);
    this.moverBatch = new Batch(level, this.materials);
    this.hiddenGround = new Batch(level, this.materials, { stripesOnly: true });
    this.hiddenMovingGround = new Batch(level, this.materials, { stripesOnly: true });
    const dots = new THREE.PointsMaterial({ color: UNSEEN, size: 4 * level.eyeHeight });
    this.dots = new THREE.Points(undefined, dots);
    scene.add(this.dots);
    if (!level.isLarge) this.showObjects([...objects.names.keys()]);
  }

  /** Any other object is drawn as a dot. */
  showObjects(chosen) {
    const { level } = this;
    const { objects } = level;
    replaceGeometry(this.dots, { position: [centersApartFrom(objects, new Set(chosen)), 3] });
    const indices = chosen.filter((i) => !(objects.flags[i] & ObjectFlag.MOVABLE));
    const hidden = (index) => objects.flags[index] & ObjectFlag.HIDDEN || level.isLiquidMesh(index);
    const emptyTfrags = [...level.emptyTfrags].map(([tfrag, box]) => ({
      vertices: CUBE,
      matrix: fitToBox(box, 0),
      key: NONE,
      tfrag,
    }));
    this.staticBatch.fill([
      ...indices.filter((i) => !hidden(i)).map((i) => this.#part(i)),
      ...emptyTfrags,
    ]);
    this.hiddenGround.fill(indices.filter(hidden).map((i) => this.#part(i)));
  }

  #isCut(system) {
    return system !== OUTDOORS || this.buildings.length === 0;
  }

  #part(object) {
    const { objects, eyeHeight } = this.level;
    const triangles = this.level.trianglesOf(object);
    const cutAway = this.#isCut(objects.systems[object]);
    if (!triangles) {
      const matrix = fitToBox(boxAt(objects.bounds, object), eyeHeight / 4);
      return { key: object, cutAway, vertices: DIAMOND, matrix };
    }
    return { key: object, cutAway, flags: objects.flags[object], ...triangles };
  }

  /** Takes a MoversResult. */
  setMovers(movers) {
    const { objects, eyeHeight } = this.level;
    this.moverIds = [];
    const parts = [...movers.objects].map((object, i) => {
      const own = object !== MOVER;
      const mesh = own ? object : movers.meshes[i];
      const shape =
        mesh < 0
          ? {
              vertices: mesh === SPHERE ? BALL : CUBE,
              matrix: fitToBox(boxAt(movers.boxes, i), eyeHeight / 10),
            }
          : this.#part(mesh);
      const rotation = new THREE.Quaternion().fromArray(movers.rotations, 4 * i).normalize();
      const matrix = new THREE.Matrix4().compose(
        pointAt(movers.positions, i),
        rotation,
        pointAt(movers.scales, i),
      );
      if (shape.matrix) matrix.multiply(shape.matrix);
      const key = own ? object : objects.names.length + this.moverIds.push(movers.ids[i]) - 1;
      // A mover on a roof or a balcony is outdoors, but would be left floating if it were not cut.
      const middle = boxAt(movers.bounds, i).getCenter(new THREE.Vector3());
      const cutAway =
        this.#isCut(movers.systems[i]) || this.buildings.some((box) => box.containsPoint(middle));
      return { vertices: shape.vertices, matrix, key, cutAway, flags: movers.flags[i] };
    });
    this.moverBatch.fill(parts.filter(({ flags }) => !(flags & ObjectFlag.HIDDEN)));
    this.hiddenMovingGround.fill(parts.filter(({ flags }) => flags & ObjectFlag.HIDDEN));
  }

  /** The object or mover that has a key, as ExplainQuery names it. */
  selection(key) {
    const mover = this.moverIds[key - this.level.objects.names.length];
    return mover === undefined ? { object: key } : { mover: String(mover) };
  }

  configure({ backs, walkable }) {
    this.staticBatch.material.side = backs ? THREE.DoubleSide : THREE.FrontSide;
    this.hiddenGround.mesh.visible = this.hiddenMovingGround.mesh.visible = walkable;
    this.materials.uniforms.showsWalkable.value = walkable;
    redraw();
  }

  /** The nearest `point` that is drawn along the ray, with its `normal` and `key`. */
  pick(ray) {
    const hits = this.#batches
      .filter((batch) => batch.mesh.visible)
      .flatMap((batch) => batch.cast(ray, true));
    return hits.sort((a, b) => a.distance - b.distance)[0];
  }

  /** The distance from a point on a floor up to the next surface, even one that is cut away. */
  headroom(point) {
    const { up, eyeHeight } = this.level;
    const lift = eyeHeight / 100;
    const ray = new THREE.Ray(point.clone().addScaledVector(up, lift), up);
    const distances = this.#batches
      .flatMap((batch) => batch.cast(ray, false))
      .filter(({ flags }) => flags & (ObjectFlag.BLOCKS_SIGHT | ObjectFlag.GROUND))
      .map(({ distance }) => distance);
    return lift + Math.min(...distances);
  }

  get #batches() {
    return [this.staticBatch, this.moverBatch, this.hiddenGround, this.hiddenMovingGround];
  }
}
