// The canvas and its two viewports: the main camera's, and the inset with the probe's view.
import { PROBE_SKY, SKY } from './palette.js';
import * as THREE from './three.js';

// Camera layers.
export const BOTH_VIEWPORTS = 0;
export const MAIN_ONLY = 1;
export const INSET_ONLY = 2;

const canvas = document.querySelector('canvas');
const inset = document.getElementById('inset');
let renderer = null;
let drawing = false;

export const scene = new THREE.Scene();
export const camera = new THREE.PerspectiveCamera(50);
export const probeCamera = new THREE.PerspectiveCamera();
camera.layers.enable(MAIN_ONLY);
probeCamera.layers.enable(INSET_ONLY);

/** In the main viewport, whatever lies behind this plane is cut away. */
export const cutaway = new THREE.Plane();

function renderViewport(eye, background, frame) {
  const whole = canvas.getBoundingClientRect();
  const { left, bottom, width, height } = frame.getBoundingClientRect();
  const viewport = new THREE.Vector4(left - whole.left, whole.bottom - bottom, width, height);
  renderer.setViewport(viewport);
  renderer.setScissor(viewport);
  renderer.setClearColor(background);
  eye.updateProjectionMatrix();
  renderer.render(scene, eye);
}

function draw() {
  drawing = false;
  renderViewport(camera, SKY, canvas);
  renderViewport(probeCamera, PROBE_SKY, inset);
}

/** Requests one frame. Frames are drawn only after a change. */
export function redraw() {
  if (!drawing && renderer) {
    drawing = true;
    requestAnimationFrame(draw);
  }
}

export function createRenderer() {
  renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  renderer.setScissorTest(true);
  renderer.localClippingEnabled = true;
  new ResizeObserver(() => {
    renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, devicePixelRatio);
    camera.aspect = canvas.clientWidth / canvas.clientHeight;
    redraw();
  }).observe(canvas);
  canvas.addEventListener('webglcontextrestored', redraw);
}

export function clearScene() {
  scene.traverse((/** @type {any} */ part) => {
    part.geometry?.dispose();
    part.material?.dispose();
  });
  scene.remove(...scene.children);
  redraw();
}

export function pickRay({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const caster = new THREE.Raycaster();
  const position = { x: (2 * (clientX - left)) / width - 1, y: 1 - (2 * (clientY - top)) / height };
  caster.setFromCamera(position, camera);
  return caster.ray;
}

/** A world point's position on the page, in CSS pixels. */
export function toScreen(point) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const { x, y } = point.clone().project(camera);
  return { x: left + ((x + 1) * width) / 2, y: top + ((1 - y) * height) / 2 };
}

/** Takes the values and width of each attribute, and returns the new geometry. */
export function replaceGeometry(part, attributes) {
  part.geometry.dispose();
  const geometry = (part.geometry = new THREE.BufferGeometry());
  for (const [name, [values, width, normalised]] of Object.entries(attributes)) {
    geometry.setAttribute(name, new THREE.BufferAttribute(values, width, normalised));
  }
  part.frustumCulled = false;
  redraw();
  return geometry;
}
