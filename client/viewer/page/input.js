// The pointer and the keyboard.
import { fields } from './fields.js';
import { routeKey, trackFocus } from './focus.js';
import { element } from './panel.js';
import { toScreen, pickRay } from './renderer.js';
import { Plane, Vector3 } from './three.js';

const GRAB_PIXELS = 14;
const CLICK_PIXELS = 4;

/** Calls `move` for each movement of the pointer until it is released. */
function drag(event, move) {
  const target = event.currentTarget;
  target.setPointerCapture(event.pointerId);
  target.addEventListener('pointermove', move);
  target.addEventListener(
    'lostpointercapture',
    () => target.removeEventListener('pointermove', move),
    { once: true },
  );
}

const pixelsBetween = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function handleUnder(event, session) {
  if (!session || session.settings.tool !== 'probe') return undefined;
  return ['eye', 'aim'].find(
    (handle) => pixelsBetween(toScreen(session.probe[handle]), event) < GRAB_PIXELS,
  );
}

function dragHandle(event, session, handle) {
  const { probe, level } = session;
  const plane = new Plane().setFromNormalAndCoplanarPoint(level.up, probe[handle]);
  drag(event, (moved) => {
    const point = pickRay(moved).intersectPlane(plane, new Vector3());
    if (!point) return;
    const offset = point.sub(probe.eye).projectOnPlane(level.up);
    if (handle === 'eye') probe.slide(offset);
    else probe.lookAlong(offset);
    session.changed();
  });
}

function listenToPointer(current) {
  const canvas = element('canvas');
  let pressed = null;
  canvas.addEventListener('pointerdown', (event) => {
    const session = current();
    const handle = event.button === 0 && handleUnder(event, session);
    pressed = handle ? null : event;
    canvas.focus();
    if (session) session.navigation.controls.enabled = !handle;
    if (handle) dragHandle(event, session, handle);
  });
  canvas.addEventListener('pointermove', (event) => {
    canvas.style.cursor = handleUnder(event, current()) ? 'grab' : 'crosshair';
  });
  canvas.addEventListener('pointerup', (event) => {
    const session = current();
    if (!session) return;
    session.navigation.controls.enabled = true;
    if (pressed && event.button === 0 && pixelsBetween(pressed, event) < CLICK_PIXELS) {
      session.tool.click(pickRay(event), event);
      session.changed();
    }
  });
  element('inset').addEventListener('pointerdown', (event) => {
    drag(event, ({ movementX, movementY }) => {
      current()?.probe.turn(-movementX / 150, -movementY / 150);
      current()?.changed();
    });
  });
}

function listenToKeys(current) {
  const held = new Set();
  let fast = false;
  let before = null;
  const axis = (less, more) => Number(held.has(more)) - Number(held.has(less));

  function step(now) {
    const session = current();
    const seconds = Math.min(Math.max(now - before, 8) / 1000, 0.1) * (fast ? 3 : 1);
    const cameraMove = new Vector3(
      axis('KeyA', 'KeyD'),
      axis('KeyQ', 'KeyE'),
      axis('KeyW', 'KeyS'),
    );
    const [turn, ahead, rise] = [
      axis('ArrowRight', 'ArrowLeft'),
      axis('ArrowDown', 'ArrowUp'),
      axis('PageDown', 'PageUp'),
    ];
    if (cameraMove.lengthSq() > 0)
      session?.navigation.move(cameraMove.multiplyScalar(0.6 * seconds));
    if (session && (turn || ahead || rise)) {
      const { probe, level } = session;
      probe.turn(1.6 * turn * seconds, 0);
      if (ahead)
        probe.slide(probe.heading().multiplyScalar(2.5 * ahead * seconds * level.eyeHeight));
      if (rise) probe.raise(1.5 * rise * seconds * level.eyeHeight);
      session.changed();
    }
    before = held.size ? now : null;
    if (held.size) requestAnimationFrame(step);
  }

  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || routeKey(event) !== 'scene') return;
    fast = event.shiftKey;
    if (/^(Key[WASDQE]|Arrow\w+|Page\w+)$/.test(event.code)) {
      event.preventDefault();
      held.add(event.code);
      if (before === null) step((before = performance.now()));
    }
    document.getElementsByName('tool')[Number(event.code.replace('Digit', '')) - 1]?.click();
    if (event.code === 'KeyF') current()?.frameProbe();
    if (event.code === 'KeyG') current()?.frameWorld();
    if (event.code === 'Escape') {
      current()?.tool.clear();
      current()?.changed();
    }
  });
  addEventListener('keyup', (event) => {
    fast = event.shiftKey;
    held.delete(event.code);
  });
  addEventListener('blur', () => held.clear());
}

function listenToPanel(current) {
  const { eye, forward, far, lodBase, radius, height } = fields;
  eye.input.addEventListener('input', () => eye.read() && current()?.probe.moveTo(eye.value));
  forward.input.addEventListener(
    'input',
    () => forward.read() && current()?.probe.lookAlong(forward.value),
  );
  for (const field of [far, lodBase, radius, height])
    field.input.addEventListener('input', () => field.read());
  for (const input of document.querySelectorAll('input')) {
    input.addEventListener('input', () => current()?.configure());
  }
  for (const id of ['colouring', 'shape']) {
    element(id).addEventListener('change', () => current()?.configure());
  }
  element('frame-probe').addEventListener('click', () => current()?.frameProbe());
  element('frame-world').addEventListener('click', () => current()?.frameWorld());
}

/** `current` gives the session, or null while there is none. */
export function listen(current) {
  listenToPointer(current);
  listenToKeys(current);
  listenToPanel(current);
  trackFocus();
}
