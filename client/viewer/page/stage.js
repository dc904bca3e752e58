// The canvas, with the camera that looks on from outside and the inset of what the probe sees.
import { PROBE_SKY, SKY } from './palette.js';
import * as THREE from './three.js';

// Camera layers.
export const BOTH_PICTURES = 0;
export const OUTSIDE_ONLY = 1;
export const INSET_ONLY = 2;

const canvas = document.querySelector('canvas');
const inset = document.getElementById('inset');
let renderer = null;
let drawing = false;

export const scene = new THREE.Scene();
export const camera = new THREE.PerspectiveCamera(50);
export const probeCamera = new THREE.PerspectiveCamera();
camera.layers.enable(OUTSIDE_ONLY);
probeCamera.layers.enable(INSET_ONLY);

/** What lies behind it is cut away, in the outside picture. */
export const cutaway = new THREE.Plane();

function picture(eye, sky, frame) {
  const whole = canvas.getBoundingClientRect();
  const { left, bottom, width, height } = frame.getBoundingClientRect();
  const place = new THREE.Vector4(left - whole.left, whole.bottom - bottom, width, height);
  renderer.setViewport(place);
  renderer.setScissor(place);
  renderer.setClearColor(sky);
  eye.updateProjectionMatrix();
  renderer.render(scene, eye);
}

function draw() {
  drawing = false;
  picture(camera, SKY, canvas);
  picture(probeCamera, PROBE_SKY, inset);
}

/** Nothing is drawn while nothing changes. */
export function redraw() {
  if (!drawing && renderer) {
    drawing = true;
    requestAnimationFrame(draw);
  }
}

export function openStage() {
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

export function clearStage() {
  scene.traverse((/** @type {any} */ part) => {
    part.geometry?.dispose();
    part.material?.dispose();
  });
  scene.remove(...scene.children);
  redraw();
}

export function rayThrough({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const caster = new THREE.Raycaster();
  const place = { x: (2 * (clientX - left)) / width - 1, y: 1 - (2 * (clientY - top)) / height };
  caster.setFromCamera(place, camera);
  return caster.ray;
}

/** Where a point of the world is on the page. */
export function onPage(point) {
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
