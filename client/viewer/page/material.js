// The material of the level. Each triangle has keys into a table of colours, so that recolouring
// costs a write for each object or tfrag, and the level is one draw call however many there are.
import * as THREE from './three.js';

const TABLE_WIDTH = 1024;

const vertexShader = `
  attribute vec3 keys;   // Object, tfrag and surface.
  attribute vec2 vertexFlags; // Whether the cutaway applies, and whether it is walkable.
  uniform vec3 keySelector;
  uniform sampler2D table;
  uniform vec2 tableSize;
  varying vec3 worldPosition;
  varying vec3 colour;
  varying vec2 flags;

  void main() {
    float key = dot(keys, keySelector) + 1.5;
    colour = texture2D(table, vec2(mod(key, tableSize.x), floor(key / tableSize.x) + 0.5) / tableSize).rgb;
    worldPosition = position;
    flags = vertexFlags;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const fragmentShader = `
  uniform vec4 cutaway;
  uniform vec3 up;
  uniform float eyeHeight;
  uniform bool showsWalkable;
  uniform bool stripesOnly;
  varying vec3 worldPosition;
  varying vec3 colour;
  varying vec2 flags;

  void main() {
    vec3 normal = normalize(cross(normalize(dFdx(worldPosition)), normalize(dFdy(worldPosition))));
    float depthBelowCut = dot(cutaway, vec4(worldPosition, 1.0));
    float edgeWidth = 2.0 * fwidth(depthBelowCut);
    bool walkable = flags.y > 0.5 && showsWalkable;
    bool striped = walkable && fract(dot(worldPosition, 1.0 - up) * 2.0 / eyeHeight) < 0.2;
    if ((flags.x > 0.5 && depthBelowCut < 0.0) || (stripesOnly && !striped)) discard;

    vec3 sun = normalize(vec3(0.6, -0.3, -0.3) * (1.0 - up) + 0.75 * up);
    float light = 0.6 + 0.14 * dot(normal, up) + 0.3 * dot(normal, sun);
    light = max(light, 0.42);
    // Lower storeys are dimmer, to tell them from the probe's.
    light *= 1.0 - 0.45 * length(cutaway.xyz) * smoothstep(1.5, 7.0, depthBelowCut / eyeHeight);
    vec3 shade = mix(colour, vec3(0.3, 0.85, 0.5), striped ? 0.5 : walkable ? 0.3 : 0.0);
    gl_FragColor = vec4(shade * (flags.x > 0.5 && depthBelowCut < edgeWidth ? 1.25 : light), 1.0);
  }`;

export class LevelMaterials {
  constructor(level) {
    this.uniforms = {
      keySelector: { value: new THREE.Vector3(1, 0, 0) },
      table: { value: null },
      tableSize: { value: new THREE.Vector2() },
      cutaway: { value: new THREE.Vector4() },
      up: { value: level.up },
      eyeHeight: { value: level.eyeHeight },
      showsWalkable: { value: false },
    };
  }

  material({ stripesOnly = false } = {}) {
    return new THREE.ShaderMaterial({
      vertexShader,
      fragmentShader,
      uniforms: { ...this.uniforms, stripesOnly: { value: stripesOnly } },
      extensions: { derivatives: true },
      polygonOffset: true,
      polygonOffsetFactor: stripesOnly ? 0 : 1,
    });
  }

  /**
   * Colours triangles by their object, tfrag or surface, of which there are `count`. `fill` is
   * called with a function that sets one index's colour. Other indices, and -1, get `background`.
   */
  colourBy(key, count, background, fill) {
    const height = Math.ceil((count + 1) / TABLE_WIDTH);
    const bytes = new Uint8Array(4 * TABLE_WIDTH * height);
    const texels = new DataView(bytes.buffer);
    const set = (index, colour) => texels.setUint32(4 * (index + 1), colour << 8);
    for (let index = -1; index < count; index++) set(index, background);
    fill(set);

    const { keySelector, table, tableSize } = this.uniforms;
    keySelector.value.set(0, 0, 0).setComponent(['object', 'tfrag', 'surface'].indexOf(key), 1);
    table.value?.dispose();
    table.value = new THREE.DataTexture(bytes, TABLE_WIDTH, height);
    table.value.needsUpdate = true;
    tableSize.value.set(TABLE_WIDTH, height);
  }
}
