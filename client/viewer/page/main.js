// Choosing the world, and the loop that keeps the page up to date with the daemon.
import * as daemon from './daemon.js';
import { listen } from './input.js';
import { loadLevel } from './level.js';
import { chooseOpening } from './opening.js';
import * as panel from './panel.js';
import { Session } from './session.js';
import { openStage } from './stage.js';

const FOLLOW_MS = 50;
const CHECK_MS = 1000;
const PATIENCE_MS = 3000;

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

async function rest(milliseconds) {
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

/** An instance has one world, so it overrules a world that was named beside it. */
function resolveNames(worlds, instances) {
  const { world, instance } = chosen;
  const instanceWorld = instances.worlds[instances.names.indexOf(instance)];
  chosen.world = instanceWorld ?? (world || (worlds[0] ?? ''));
  if (instance && !instanceWorld) {
    panel.say(
      'notice',
      `The daemon has no instance “${instance}”. Until it does, this is the world alone.`,
    );
  } else if (world && world !== chosen.world) {
    panel.say('notice', `“${instance}” is an instance of “${chosen.world}”, not of “${world}”.`);
    writeAddress();
  } else if (followed !== instance) {
    panel.say('notice', '');
  }
  followed = instanceWorld ? instance : '';
}

async function list() {
  const { names: worlds } = await new daemon.Source().ask('worlds');
  const instances = await new daemon.Source().ask('instances');
  ['worlds', 'instances'].forEach((name) => daemon.times.delete(name));
  lastListed = performance.now();
  resolveNames(worlds, instances);
  const own = instances.names.filter((_, i) => instances.worlds[i] === chosen.world);
  // What has gone stays on offer, so that the page takes it up again if it comes back.
  const choices = (names, current) =>
    [...new Set([...names, current])].filter(Boolean).map((name) => [name, name]);
  panel.offer('world', choices(worlds, chosen.world), chosen.world);
  panel.offer('instance', [['', 'none'], ...choices(own, chosen.instance)], chosen.instance);
  if (!chosen.world) throw new Error('The daemon serves no world yet.');
}

async function load(world, instance) {
  // Another world's picture must not stay under this name if the load fails.
  if (world !== lastWorld) {
    session?.close();
    session = lastWorld = null;
    document.title = `${world} · Sightline`;
  }
  const source = new daemon.Source(world, instance);
  const report = (part, fraction) => panel.showProgress(`Loading ${world}: ${part}`, fraction);
  const level = await loadLevel(source, report);
  report('the scene', 0.9);
  const opening = await chooseOpening(source, level);
  const before = session;
  before?.close();
  session = new Session(source, level, before?.probe ?? opening, wake);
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
      panel.say('trouble', '');
    } catch (error) {
      lastListed = lastFollowed = -Infinity;
      session?.invalidate();
      if (error instanceof daemon.Reloaded) {
        loaded = null;
        continue;
      }
      panel.say('trouble', error.message);
      panel.showProgress('');
      awake = false;
      await rest(CHECK_MS);
      continue;
    }
    panel.showProgress('');
    await rest(followed ? FOLLOW_MS : CHECK_MS);
  }
}

function choose(names) {
  Object.assign(chosen, names);
  writeAddress();
  panel.say('notice', '');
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
  if (daemon.waitingSince !== null && performance.now() - daemon.waitingSince > PATIENCE_MS) {
    panel.say('trouble', 'The daemon is not answering.\nStill waiting…');
  }
}, CHECK_MS);

try {
  openStage();
  run();
} catch (error) {
  panel.showProgress('');
  panel.say('trouble', `The viewer needs WebGL: ${error.message}`);
}
