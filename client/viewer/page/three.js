// The server takes these from the system's copy.
export * from './three/build/three.module.js';
export { OrbitControls } from './three/examples/jsm/controls/OrbitControls.js';
