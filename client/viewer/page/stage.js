// The canvas, with the camera that looks on from outside and the inset of what the probe sees.
import { PROBE_SKY, SKY } from './palette.js';
import * as THREE from './three.js';

/** Camera layers. What is on neither shows in both pictures. */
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

function draw() {
  drawing = false;
  const whole = canvas.getBoundingClientRect();
  const small = inset.getBoundingClientRect();
  const pictures = [
    [camera, SKY, whole],
    [probeCamera, PROBE_SKY, small],
  ];
  for (const [eye, sky, { left, bottom, width, height }] of pictures) {
    const place = [left - whole.left, whole.bottom - bottom, width, height];
    renderer.setViewport(...place);
    renderer.setScissor(...place);
    renderer.setClearColor(sky);
    eye.updateProjectionMatrix();
    renderer.render(scene, eye);
  }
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
  scene.traverse((part) => {
    part.geometry?.dispose();
    part.material?.dispose();
  });
  scene.remove(...scene.children);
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

export function replaceGeometry(part, attributes) {
  part.geometry.dispose();
  part.geometry = new THREE.BufferGeometry();
  for (const [name, [values, width, normalised]] of Object.entries(attributes)) {
    part.geometry.setAttribute(name, new THREE.BufferAttribute(values, width, normalised));
  }
  part.frustumCulled = false;
  redraw();
}

export function coordinates(points) {
  const values = new Float32Array(3 * points.length);
  points.forEach((point, i) => point.toArray(values, 3 * i));
  return values;
}

function dotTexture() {
  const picture = Object.assign(document.createElement('canvas'), { width: 32, height: 32 });
  const pen = picture.getContext('2d');
  Object.assign(pen, { fillStyle: 'white', lineWidth: 5 });
  pen.arc(16, 16, 13, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
  return new THREE.CanvasTexture(picture);
}

const DOT = dotTexture();

/** Faces, lines or dots of one colour, drawn over the level. */
export class Ink {
  /**
   * `buried` is the opacity where the level is in front, and `cut` makes it follow the cutaway.
   * It shows only in the outside picture, unless `everywhere`.
   */
  constructor(kind, color, { opacity = 1, buried = 0, size = 12, cut = false, everywhere = false } = {}) {
    const [Part, Material, settings] = {
      faces: [THREE.Mesh, THREE.MeshBasicMaterial,
        { side: THREE.DoubleSide, polygonOffset: true, polygonOffsetFactor: -1 }],
      lines: [THREE.LineSegments, THREE.LineBasicMaterial, {}],
      dots: [THREE.Points, THREE.PointsMaterial, { size, sizeAttenuation: false, map: DOT }],
    }[kind];
    const passes = [
      { opacity, depthFunc: THREE.LessEqualDepth },
      { opacity: buried, depthFunc: THREE.GreaterDepth },
    ];
    const common = { color, transparent: true, depthWrite: false, clippingPlanes: cut ? [cutaway] : [] };
    this.parts = passes
      .filter((pass) => pass.opacity > 0)
      .map((pass) => new Part(undefined, new Material({ ...common, ...settings, ...pass })));
    for (const part of this.parts) {
      part.layers.set(everywhere ? 0 : OUTSIDE_ONLY);
      part.renderOrder = { faces: 2, lines: 3, dots: 4 }[kind];
      scene.add(part);
    }
    this.draw([]);
  }

  draw(points) {
    const position = [coordinates(points), 3];
    for (const part of this.parts) replaceGeometry(part, { position });
  }

  show(visible) {
    for (const part of this.parts) part.visible = visible;
    redraw();
  }
}
