// Overlays.
import { packEdges, packFaces, packPoints } from './polygons.js';
import { cutaway, OUTSIDE_ONLY, redraw, replaceGeometry, scene } from './stage.js';
import * as THREE from './three.js';

function dotTexture() {
  const picture = Object.assign(document.createElement('canvas'), { width: 32, height: 32 });
  const pen = picture.getContext('2d');
  Object.assign(pen, { fillStyle: 'white', lineWidth: 5 });
  pen.arc(16, 16, 13, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
  return new THREE.CanvasTexture(picture);
}

const FAINTEST = 0.03;
const DOT = dotTexture();

/** The strength at which that many overlays do not hide the level. */
export function fading(count) {
  return Math.min(1, (16 / count) ** 0.5);
}

/** Faces, lines or dots of one colour, drawn over the level. */
export class Ink {
  /**
   * `buried` is the opacity where the level is in front, and `cut` makes it follow the cutaway.
   * `layer` says which pictures show it.
   */
  constructor(
    kind,
    color,
    { opacity = 1, buried = 0, size = 12, cut = false, layer = OUTSIDE_ONLY } = {},
  ) {
    const [Part, Material, settings] = {
      faces: [
        THREE.Mesh,
        THREE.MeshBasicMaterial,
        { side: THREE.DoubleSide, polygonOffset: true, polygonOffsetFactor: -1 },
      ],
      lines: [THREE.LineSegments, THREE.LineBasicMaterial, {}],
      dots: [THREE.Points, THREE.PointsMaterial, { size, sizeAttenuation: false, map: DOT }],
    }[kind];
    const passes = [
      { opacity, depthFunc: THREE.LessEqualDepth },
      { opacity: buried, depthFunc: THREE.GreaterDepth },
    ];
    const common = {
      color,
      transparent: true,
      depthWrite: false,
      clippingPlanes: cut ? [cutaway] : [],
    };
    this.parts = passes
      .filter((pass) => pass.opacity > 0)
      .map((pass) => new Part(undefined, new Material({ ...common, ...settings, ...pass })));
    for (const part of this.parts) {
      part.layers.set(layer);
      part.renderOrder = { faces: 2, lines: 3, dots: 4 }[kind];
      scene.add(part);
    }
    this.pack = { faces: packFaces, lines: packEdges, dots: packPoints }[kind];
    this.opacities = [opacity, buried];
    this.draw([]);
  }

  /** Takes polygons, or points for dots. `strength` scales its opacities. */
  draw(shapes, strength = 1) {
    const position = [this.pack(strength > FAINTEST ? shapes : []), 3];
    this.parts.forEach((part, i) => {
      replaceGeometry(part, { position });
      part.material.opacity = strength * this.opacities[i];
    });
  }

  show(visible) {
    for (const part of this.parts) part.visible = visible;
    redraw();
  }
}
