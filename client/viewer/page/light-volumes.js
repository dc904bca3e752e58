// Brightens whatever lies inside some closed volumes, by the method of stencil shadows: a surface is
// inside when more back faces than front faces lie behind it.
import { packFaces } from './polygons.js';
import { MAIN_ONLY, replaceGeometry, scene } from './renderer.js';
import * as THREE from './three.js';

// The level has a depth bias, so that lines on it show. The back faces need a matching one.
const DEPTH_BIAS = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4 };

const PASSES = [
  {
    colorWrite: false,
    side: THREE.BackSide,
    stencilZFail: THREE.IncrementWrapStencilOp,
    ...DEPTH_BIAS,
  },
  { colorWrite: false, side: THREE.FrontSide, stencilZFail: THREE.DecrementWrapStencilOp },
  {
    side: THREE.BackSide,
    depthTest: false,
    stencilFunc: THREE.NotEqualStencilFunc,
    stencilZPass: THREE.ZeroStencilOp,
    blending: THREE.CustomBlending,
    blendSrc: THREE.DstColorFactor,
    blendDst: THREE.OneFactor,
  },
];

export class LightVolumes {
  parts = PASSES.map((pass, i) => {
    const common = { transparent: true, depthWrite: false, stencilWrite: true };
    const part = new THREE.Mesh(undefined, new THREE.MeshBasicMaterial({ ...common, ...pass }));
    part.renderOrder = i - PASSES.length;
    part.layers.set(MAIN_ONLY);
    scene.add(part);
    return part;
  });

  /** Takes the volumes' faces, anticlockwise from outside. */
  draw(faces, colour) {
    Object.assign(this.parts.at(-1).material, { color: new THREE.Color(colour) });
    const position = [packFaces(faces), 3];
    for (const part of this.parts) replaceGeometry(part, { position });
  }
}
