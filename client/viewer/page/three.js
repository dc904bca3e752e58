// The server maps these paths to the system's copy of three.js.
export * from './three/build/three.module.js';
export { OrbitControls } from './three/examples/jsm/controls/OrbitControls.js';
