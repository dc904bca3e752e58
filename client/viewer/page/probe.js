// The probe: the camera whose view the daemon is asked about.
import { VIEW } from './palette.js';
import { Ink } from './ink.js';
import { probeCamera } from './stage.js';
import { Vector3 } from './three.js';

const ASPECT = 16 / 9;
const STEEPEST = 1.5;

export class Probe {
  fovDegrees = 90;
  far = undefined;
  /** Set when it has moved sideways, until it has been put back at its height over the ground. */
  unsettled = false;

  constructor(level, { eye, forward }) {
    this.level = level;
    this.eye = eye;
    this.forward = forward;
    this.height = level.eyeHeight;
    this.body = new Ink('dots', VIEW, { size: 22, buried: 1 });
    this.tip = new Ink('dots', 0xffffff, { size: 13, buried: 1 });
    this.lines = new Ink('lines', 0xffffff, { buried: 0.6 });
  }

  /** The handle by which it is turned. */
  get aim() {
    return this.eye.clone().addScaledVector(this.forward, 1.5 * this.level.eyeHeight);
  }

  /** As the protocol has it. */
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

  /** In radians, to the left and upward. */
  turn(yaw, pitch) {
    const { up } = this.level;
    const rise = Math.PI / 2 - this.forward.angleTo(up);
    const kept = Math.max(-STEEPEST, Math.min(STEEPEST, rise + pitch));
    const level = this.heading().applyAxisAngle(up, yaw);
    this.forward.copy(level.multiplyScalar(Math.cos(kept)).addScaledVector(up, Math.sin(kept)));
  }

  heading() {
    const level = this.forward.clone().projectOnPlane(this.level.up);
    return level.lengthSq() > 1e-9 ? level.normalize() : new Vector3(1, 0, 0);
  }

  slide(offset) {
    this.eye.add(offset);
    this.unsettled = true;
  }

  raise(distance) {
    this.height = Math.max(this.height + distance, this.level.eyeHeight / 10);
    this.eye.addScaledVector(this.level.up, distance);
  }

  /** Follows stairs and slopes, and hovers over anything deeper. */
  async settle(source) {
    this.unsettled = false;
    const below = this.height + this.level.eyeHeight;
    const { heights } = await source.ask('ground', { points: this.eye.toArray(), below });
    if (!isNaN(heights[0])) this.eye.setComponent(this.level.upAxis, heights[0] + this.height);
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
