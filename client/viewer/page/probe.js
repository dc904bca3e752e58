// The probe: the camera whose view the daemon is asked about.
import { PICK_ALL } from './daemon.js';
import { VIEW } from './palette.js';
import { Overlay } from './overlays.js';
import { probeCamera } from './renderer.js';
import { Vector3 } from './three.js';

const ASPECT = 16 / 9;
const MAX_PITCH = 1.5;

// These are in eye heights. Within one stride, stairs rise by less than MAX_STEP.
const STRIDE = 0.2;
const MAX_STEP = 0.6;
const MAX_DROP = 1;

const MAX_STRIDES_PER_SLIDE = 256;
const MAX_POINTS_PER_QUERY = 4096;

export class Probe {
  fovDegrees = 90;
  far = undefined;
  /** The points that it has slid through since it last followed the ground. */
  #path = [];
  /** Whether `height` is out of date, because the eye was put somewhere or raised. */
  #unmeasured = true;
  #raised = false;

  constructor(level, { eye, forward }) {
    this.level = level;
    this.eye = eye;
    this.forward = forward;
    /** The height of the eye over the floor. */
    this.height = level.eyeHeight;
    /**
     * The height at which a click puts it over a floor. Only raising or lowering it changes this.
     */
    this.standingHeight = level.eyeHeight;
    this.body = new Overlay('points', VIEW, { size: 22, occludedOpacity: 1 });
    this.tip = new Overlay('points', 0xffffff, { size: 13, occludedOpacity: 1 });
    this.lines = new Overlay('lines', 0xffffff, { occludedOpacity: 0.6 });
  }

  /** The position of the handle that turns it. */
  get aim() {
    return this.eye.clone().addScaledVector(this.forward, 1.5 * this.level.eyeHeight);
  }

  /** The Camera message for queries. */
  get camera() {
    const perspective = {
      eye: this.eye.toArray(),
      forward: this.forward.toArray(),
      fov_degrees: this.fovDegrees,
      aspect: ASPECT,
      far_distance: this.far,
    };
    return { perspective };
  }

  lookAlong(direction) {
    if (direction.lengthSq() > 0) this.forward.copy(direction).normalize();
  }

  /** Turns left by `yaw` and up by `pitch`, in radians. */
  turn(yaw, pitch) {
    const { up } = this.level;
    const rise = Math.PI / 2 - this.forward.angleTo(up);
    const kept = Math.max(-MAX_PITCH, Math.min(MAX_PITCH, rise + pitch));
    const level = this.heading().applyAxisAngle(up, yaw);
    this.forward.copy(level.multiplyScalar(Math.cos(kept)).addScaledVector(up, Math.sin(kept)));
  }

  heading() {
    const level = this.forward.clone().projectOnPlane(this.level.up);
    return level.lengthSq() > 1e-9 ? level.normalize() : new Vector3(1, 0, 0);
  }

  moveTo(point) {
    this.eye.copy(point);
    this.#path = [];
    this.#unmeasured = true;
    this.#raised = false;
  }

  slide(offset) {
    const strides = Math.ceil(offset.length() / (STRIDE * this.level.eyeHeight));
    const count = Math.min(strides, MAX_STRIDES_PER_SLIDE);
    for (let i = 1; i <= count; i++) {
      this.#path.push(this.eye.clone().addScaledVector(offset, i / count));
    }
    this.eye.add(offset);
  }

  raise(distance) {
    this.eye.addScaledVector(this.level.up, distance);
    this.height += distance;
    this.#unmeasured = this.#raised = true;
  }

  /** Brings the eye and its height up to date with the ground. */
  async settle(client) {
    while (this.#path.length > MAX_POINTS_PER_QUERY) await this.#followGround(client);
    if (this.#path.length > 0) await this.#followGround(client);
    if (this.#unmeasured) await this.#measure(client);
  }

  /**
   * Follows stairs and slopes, and keeps its height over a deeper drop. Every stride is tested, so
   * the result does not depend on the frame rate.
   */
  async #followGround(client) {
    const { up, eyeHeight } = this.level;
    const path = this.#path;
    const points = path.slice(0, MAX_POINTS_PER_QUERY);
    if (this.#unmeasured) await this.#measure(client);
    const { heights, first_floors: firsts } = await client.ask('ground', {
      points: points.flatMap((point) => point.toArray()),
      pick: PICK_ALL,
    });
    // The probe was moved elsewhere while the query was pending.
    if (path !== this.#path) return;
    path.splice(0, points.length);
    const start = this.eye.dot(up) - this.height;
    let feet = start;
    for (let i = 0; i < points.length; i++) {
      const floors = heights.subarray(firsts[i], firsts[i + 1]);
      const floor = floors.find((height) => height <= feet + MAX_STEP * eyeHeight);
      if (floor >= feet - MAX_DROP * eyeHeight) feet = floor;
    }
    this.eye.addScaledVector(up, feet - start);
  }

  /** Measures `height` at the start of the path. With no floor there, it is the default height. */
  async #measure(client) {
    const { up, upAxis, eyeHeight } = this.level;
    const path = this.#path;
    const point = (path[0] ?? this.eye).clone().setComponent(upAxis, this.eye.dot(up));
    const { heights } = await client.ask('ground', { points: point.toArray() });
    if (path !== this.#path) return;
    this.height = isNaN(heights[0]) ? eyeHeight : this.eye.dot(up) - heights[0];
    if (this.#raised) this.standingHeight = this.height;
    this.#unmeasured = point.dot(up) !== this.eye.dot(up);
  }

  draw() {
    const { eye, aim, level } = this;
    this.body.draw([eye]);
    this.tip.draw([aim]);
    this.lines.draw([
      [eye, aim],
      [eye, eye.clone().addScaledVector(level.up, -this.height)],
    ]);

    const halfHeight = Math.tan((this.fovDegrees * Math.PI) / 360) / ASPECT;
    probeCamera.fov = (360 / Math.PI) * Math.atan(halfHeight);
    probeCamera.aspect = ASPECT;
    probeCamera.near = level.eyeHeight / 20;
    probeCamera.far = this.far ?? 8 * level.size + level.box.distanceToPoint(eye);
    probeCamera.up.copy(level.up);
    probeCamera.position.copy(eye);
    probeCamera.lookAt(aim);
    probeCamera.updateMatrixWorld();
  }
}
