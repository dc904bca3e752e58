// Moving the main camera: orbiting a point, or flying.
import { camera, redraw } from './renderer.js';
import { OrbitControls, Vector3 } from './three.js';

const canvas = document.querySelector('canvas');

export class Navigation {
  flying = false;

  constructor(level, onMove) {
    this.level = level;
    /** The distance from the camera to the orbit target. It also sets the speed. */
    this.distance = level.size;
    camera.up.copy(level.up);
    this.controls = new OrbitControls(camera, canvas);
    Object.assign(this.controls, { enableKeys: false, screenSpacePanning: true, zoomSpeed: 2 });
    this.controls.addEventListener('change', () => {
      if (!this.flying) this.distance = camera.position.distanceTo(this.controls.target);
      camera.near = Math.min(this.distance / 50, this.flying ? level.eyeHeight / 5 : Infinity);
      camera.far = 8 * level.size + level.box.distanceToPoint(camera.position);
      camera.updateMatrixWorld();
      redraw();
      onMove();
    });
    canvas.onwheel = (event) => {
      event.preventDefault();
      if (this.flying) this.move(new Vector3(0, 0, Math.sign(event.deltaY) / 10));
    };
  }

  dispose() {
    this.controls.dispose();
  }

  /** Flying uses the orbit controls too, with the target just in front of the camera. */
  setFlying(flying) {
    const { controls } = this;
    this.flying = flying;
    Object.assign(controls, {
      enableZoom: !flying,
      enablePan: !flying,
      rotateSpeed: flying ? 0.3 : 0.8,
    });
    const ahead = camera.getWorldDirection(new Vector3());
    controls.target
      .copy(camera.position)
      .addScaledVector(ahead, this.distance / (flying ? 1000 : 1));
    this.update();
  }

  update() {
    this.controls.update();
    this.controls.dispatchEvent({ type: 'change', target: this.controls });
  }

  /** Looks down on a point from behind and to one side of a direction. */
  frame(point, direction, distance) {
    const { up } = this.level;
    const back = direction.clone().projectOnPlane(up).negate().applyAxisAngle(up, 0.6);
    if (back.lengthSq() < 1e-6) back.set(1, 0, 0);
    camera.position.copy(back.normalize().addScaledVector(up, 1.25).setLength(distance).add(point));
    camera.lookAt(point);
    this.distance = distance;
    this.setFlying(this.flying);
  }

  /** Moves right, up and back, in units of `distance`. When orbiting, back is horizontal. */
  move({ x, y, z }) {
    const { up } = this.level;
    const right = new Vector3(1, 0, 0).applyQuaternion(camera.quaternion);
    const back = this.flying
      ? camera.getWorldDirection(new Vector3()).negate()
      : right.clone().cross(up);
    const step = right.multiplyScalar(x).addScaledVector(up, y).addScaledVector(back, z);
    camera.position.addScaledVector(step, this.distance);
    this.controls.target.addScaledVector(step, this.distance);
    this.update();
  }
}
