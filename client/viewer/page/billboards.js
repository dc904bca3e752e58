// Billboards, drawn from the mesh that the daemon sorts for a camera.
import { replaceGeometry, scene } from './renderer.js';
import * as THREE from './three.js';

// A world has no textures, so every cell of a 2 by 2 atlas is a soft puff.
const material = () =>
  new THREE.ShaderMaterial({
    transparent: true,
    depthWrite: false,
    vertexShader: `
      attribute vec4 tint;
      varying vec4 colour;
      varying vec2 atlasPosition;
      void main() {
        colour = tint;
        atlasPosition = uv;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `
      varying vec4 colour;
      varying vec2 atlasPosition;
      void main() {
        vec2 offset = 2.0 * fract(2.0 * atlasPosition) - 1.0;
        float ripple = 0.03 * sin(7.0 * atan(offset.y, offset.x) + dot(floor(2.0 * atlasPosition), vec2(1.0, 2.5)));
        float density = 1.0 - smoothstep(0.2, 0.92, length(offset) * (1.0 + ripple));
        gl_FragColor = vec4(colour.rgb * (0.92 - 0.12 * offset.y), colour.a * density);
      }`,
  });

export class Billboards {
  constructor(level, camera, layer) {
    this.sets = level.description.billboard_sets?.names ?? [];
    this.camera = camera;
    this.mesh = new THREE.Mesh(undefined, material());
    Object.assign(this.mesh, { matrixAutoUpdate: false, renderOrder: 1, visible: false });
    this.mesh.layers.set(layer);
    scene.add(this.mesh);
  }

  async refresh(client, wanted) {
    const { camera, mesh, sets } = this;
    if (!wanted || sets.length === 0) {
      mesh.visible = false;
      return;
    }
    // The camera may move on before the answer comes, so the mesh is placed by this pose.
    const pose = camera.matrixWorld.clone();
    const axis = (column) => new THREE.Vector3().setFromMatrixColumn(pose, column);
    const perspective = {
      eye: axis(3).toArray(),
      forward: axis(2).negate().toArray(),
      up: axis(1).toArray(),
    };
    const sorted = await client.ask('billboards', { camera: { perspective }, sets, mesh: true });
    replaceGeometry(mesh, {
      position: [sorted.positions, 3],
      uv: [sorted.atlas_coordinates, 2],
      tint: [sorted.colors, 4, true],
    }).setIndex(new THREE.BufferAttribute(sorted.mesh_indices, 1));
    Object.assign(mesh, { matrix: pose, matrixWorldNeedsUpdate: true, visible: true });
  }
}
