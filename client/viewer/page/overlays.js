// Overlays: unlit faces, lines and points that are drawn over the level.
import { packEdges, packFaces, packPoints } from './polygons.js';
import { cutaway, MAIN_ONLY, redraw, replaceGeometry, scene } from './renderer.js';
import * as THREE from './three.js';

function pointTexture() {
  const image = Object.assign(document.createElement('canvas'), { width: 32, height: 32 });
  const context = image.getContext('2d');
  Object.assign(context, { fillStyle: 'white', lineWidth: 5 });
  context.arc(16, 16, 13, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
  return new THREE.CanvasTexture(image);
}

const MIN_OPACITY = 0.03;
const POINT_TEXTURE = pointTexture();

/** The opacity scale at which that many shapes do not hide the level. */
export function opacityForCount(count) {
  return Math.min(1, (16 / count) ** 0.5);
}

/** Faces, lines or points of one colour. */
export class Overlay {
  /**
   * `occludedOpacity` applies where the level is in front. With `cutAway`, the cutaway clips it.
   * `layer` chooses the viewports that show it.
   */
  constructor(
    kind,
    color,
    { opacity = 1, occludedOpacity = 0, size = 12, cutAway = false, layer = MAIN_ONLY } = {},
  ) {
    const [Part, Material, settings] = {
      faces: [
        THREE.Mesh,
        THREE.MeshBasicMaterial,
        { side: THREE.DoubleSide, polygonOffset: true, polygonOffsetFactor: -1 },
      ],
      lines: [THREE.LineSegments, THREE.LineBasicMaterial, {}],
      points: [
        THREE.Points,
        THREE.PointsMaterial,
        { size, sizeAttenuation: false, map: POINT_TEXTURE },
      ],
    }[kind];
    const passes = [
      { opacity, depthFunc: THREE.LessEqualDepth },
      { opacity: occludedOpacity, depthFunc: THREE.GreaterDepth },
    ];
    const common = {
      color,
      transparent: true,
      depthWrite: false,
      clippingPlanes: cutAway ? [cutaway] : [],
    };
    this.parts = passes
      .filter((pass) => pass.opacity > 0)
      .map((pass) => new Part(undefined, new Material({ ...common, ...settings, ...pass })));
    for (const part of this.parts) {
      part.layers.set(layer);
      part.renderOrder = { faces: 2, lines: 3, points: 4 }[kind];
      scene.add(part);
    }
    this.pack = { faces: packFaces, lines: packEdges, points: packPoints }[kind];
    this.opacities = [opacity, occludedOpacity];
    this.draw([]);
  }

  /** Takes polygons, or points if it is of that kind. */
  draw(shapes, opacityScale = 1) {
    const position = [this.pack(opacityScale > MIN_OPACITY ? shapes : []), 3];
    this.parts.forEach((part, i) => {
      replaceGeometry(part, { position });
      part.material.opacity = opacityScale * this.opacities[i];
    });
  }

  show(visible) {
    for (const part of this.parts) part.visible = visible;
    redraw();
  }
}
