// Choosing the world, and the loop that keeps the page up to date with the daemon.
import * as daemon from './daemon.js';
import { listen } from './input.js';
import { loadLevel } from './level.js';
import { chooseStartPose } from './start-pose.js';
import * as panel from './panel.js';
import { Session } from './session.js';
import { createRenderer } from './renderer.js';

const FOLLOW_MS = 50;
const CHECK_MS = 1000;
const SLOW_REPLY_MS = 3000;

const parameters = new URLSearchParams(location.search);
const chosen = { world: parameters.get('world') ?? '', instance: parameters.get('instance') ?? '' };

let session = null;
/** The chosen instance, or empty while the daemon does not have it. */
let followed = '';
/** The names that the session was loaded for. Null when it must be loaded again. */
let loaded = null;
let lastWorld = null;
let lastListed = -Infinity;
let lastFollowed = -Infinity;
let awake = false;
/** @type {(value?: unknown) => void} */
let interrupt = () => {};

function wake() {
  awake = true;
  interrupt();
}

async function sleep(milliseconds) {
  if (!awake) {
    await new Promise((resolve) => {
      interrupt = resolve;
      setTimeout(resolve, milliseconds);
    });
  }
  awake = false;
}

function writeAddress() {
  const given = Object.entries(chosen).filter(([, name]) => name);
  history.replaceState(null, '', `?${new URLSearchParams(given)}`);
}

/** An instance belongs to one world, which is shown even if the address names another. */
function resolveNames(worlds, instances) {
  const { world, instance } = chosen;
  const instanceWorld = instances.worlds[instances.names.indexOf(instance)];
  chosen.world = instanceWorld ?? (world || (worlds[0] ?? ''));
  if (instance && !instanceWorld) {
    panel.setText(
      'notice',
      `The daemon has no instance “${instance}”. Until it does, this is the world alone.`,
    );
  } else if (world && world !== chosen.world) {
    panel.setText(
      'notice',
      `“${instance}” is an instance of “${chosen.world}”, not of “${world}”.`,
    );
    writeAddress();
  } else if (followed !== instance) {
    panel.setText('notice', '');
  }
  followed = instanceWorld ? instance : '';
}

async function list() {
  const { names: worlds } = await new daemon.WorldClient().ask('worlds');
  const instances = await new daemon.WorldClient().ask('instances');
  ['worlds', 'instances'].forEach((name) => daemon.times.delete(name));
  lastListed = performance.now();
  resolveNames(worlds, instances);
  const own = instances.names.filter((_, i) => instances.worlds[i] === chosen.world);
  // A name that the daemon no longer has stays in the list, so that it is loaded again if it
  // returns.
  const choices = (names, current) =>
    [...new Set([...names, current])].filter(Boolean).map((name) => [name, name]);
  panel.setOptions('world', choices(worlds, chosen.world), chosen.world);
  panel.setOptions('instance', [['', 'none'], ...choices(own, chosen.instance)], chosen.instance);
  if (!chosen.world) throw new Error('The daemon serves no world yet.');
}

async function load(world, instance) {
  // Another world's picture must not stay under this name if the load fails.
  if (world !== lastWorld) {
    session?.close();
    session = lastWorld = null;
    document.title = `${world} · Sightline`;
  }
  const client = new daemon.WorldClient(world, instance);
  const report = (part, fraction) => panel.showProgress(`Loading ${world}: ${part}`, fraction);
  const level = await loadLevel(client, report);
  report('the scene', 0.9);
  const startPose = await chooseStartPose(client, level);
  const before = session;
  before?.close();
  session = new Session(client, level, before?.probe ?? startPose, wake);
  if (before) session.resume(before);
  session.configure();
  if (!before) await session.start();
  session.configure();
  [lastWorld, lastFollowed] = [world, -Infinity];
}

async function update() {
  if (performance.now() - lastListed >= CHECK_MS) await list();
  const wanted = JSON.stringify([chosen.world, followed]);
  if (wanted !== loaded) {
    loaded = null;
    await load(chosen.world, followed);
    loaded = wanted;
  }
  if (performance.now() - lastFollowed >= (followed ? FOLLOW_MS : CHECK_MS)) {
    await session.follow();
    lastFollowed = performance.now();
  }
  await session.refresh();
}

async function run() {
  for (;;) {
    try {
      await update();
      panel.setText('trouble', '');
    } catch (error) {
      lastListed = lastFollowed = -Infinity;
      session?.invalidate();
      if (error instanceof daemon.Reloaded) {
        loaded = null;
        continue;
      }
      panel.setText('trouble', error.message);
      panel.showProgress('');
      awake = false;
      await sleep(CHECK_MS);
      continue;
    }
    panel.showProgress('');
    await sleep(followed ? FOLLOW_MS : CHECK_MS);
  }
}

function choose(names) {
  panel.element('player').value = '';
  Object.assign(chosen, names);
  writeAddress();
  panel.setText('notice', '');
  lastListed = -Infinity;
  wake();
}

panel
  .element('world')
  .addEventListener('change', ({ target }) => choose({ world: target.value, instance: '' }));
panel
  .element('instance')
  .addEventListener('change', ({ target }) => choose({ instance: target.value }));
listen(() => session);
setInterval(() => {
  if (daemon.waitingSince !== null && performance.now() - daemon.waitingSince > SLOW_REPLY_MS) {
    panel.setText('trouble', 'The daemon is not answering.\nStill waiting…');
  }
}, CHECK_MS);

try {
  createRenderer();
  run();
} catch (error) {
  panel.showProgress('');
  panel.setText('trouble', `The viewer needs WebGL: ${error.message}`);
}
