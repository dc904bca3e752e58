// One loaded world: it queries the daemon after each change, and has the results drawn.
import { Frusta } from './frusta.js';
import { Clusters } from './clusters.js';
import { Billboards } from './billboards.js';
import { colourings } from './colouring.js';
import { OUTDOORS, times } from './daemon.js';
import { fields } from './fields.js';
import { Navigation } from './navigation.js';
import { VIEW_LIGHT, WHITE_LIGHT } from './palette.js';
import * as panel from './panel.js';
import { Players } from './players.js';
import { Probe } from './probe.js';
import { Meshes } from './meshes.js';
import {
  camera,
  clearScene,
  cutaway,
  INSET_ONLY,
  MAIN_ONLY,
  probeCamera,
  redraw,
} from './renderer.js';
import { fetchSurroundings } from './surroundings.js';
import { Vector3 } from './three.js';
import { makeTools } from './tools.js';
import { Volumes } from './volumes.js';

/** More portals than this would hide the level. */
const MAX_PORTALS_SHOWN_AT_START = 60;

export class Session {
  /** Doors shut on this page alone. They are sent with each query. */
  ownShut = new Set();
  instanceShut = new Set();
  #stale = true;
  #cameraMoved = true;
  #liveState = '';
  #movers = null;

  /** `wake` is called when there is something new to ask. */
  constructor(client, level, startPose, wake) {
    this.client = client;
    this.level = level;
    this.wake = wake;
    this.probe = new Probe(level, startPose);
    this.meshes = new Meshes(level);
    this.players = new Players();
    this.clusters = new Clusters(level);
    this.volumes = new Volumes(level);
    this.frusta = new Frusta(level);
    this.billboards = new Billboards(level, camera, MAIN_ONLY);
    this.insetBillboards = new Billboards(level, probeCamera, INSET_ONLY);
    this.tools = makeTools(this);
    this.navigation = new Navigation(level, () => {
      this.#cameraMoved = true;
      wake();
    });
    panel.showContents(level);
    panel.listDoors(level, (door) => this.toggleDoor(door));
  }

  /** Chooses the initial settings and camera for this world. */
  async start() {
    const { level } = this;
    const { start_clusters: starts } = await this.client.ask('visible', {
      camera: this.probe.camera,
    });
    const indoors = starts[0] !== OUTDOORS;
    const few = level.portals.names.length <= MAX_PORTALS_SHOWN_AT_START;
    const ownLods = level.description.tfrag_blocks?.lod_bases.some((base) => !isNaN(base));
    panel.element('cutaway').checked = indoors;
    panel.element('portals').checked = few;
    fields.far.set('');
    fields.radius.set(String(Number((level.eyeHeight / 5).toPrecision(2))));
    fields.height.set(String(Number((level.eyeHeight * 1.1).toPrecision(2))));
    fields.lodBase.set(ownLods ? '' : String(Number((level.size / 25).toPrecision(2))));
    if (indoors || level.isLarge) this.frameProbe();
    else this.frameWorld();
  }

  /** Carries the camera, the shut doors and the tools' clicks over a reload. */
  resume({ navigation, probe, tools, ownShut, level: before }) {
    const { level } = this;
    const names = new Set([...ownShut].map((door) => before.portals.names[door]));
    const renumbered = before.portals.names.join() !== level.portals.names.join();
    const wasShut = (door) =>
      renumbered ? names.has(level.portals.names[door]) : ownShut.has(door);
    this.ownShut = new Set(level.doors.filter(wasShut));
    this.probe.standingHeight = probe.standingHeight;
    for (const name in tools) this.tools[name].resume(tools[name]);
    this.navigation.distance = navigation.distance;
  }

  /** Removes the world from the page. */
  close() {
    this.navigation.dispose();
    clearScene();
    panel.clearWorld();
  }

  /** Clears the answers, which may be out of date, until they are queried again. */
  invalidate() {
    this.#stale = true;
    panel.clearAnswers();
  }

  frameProbe() {
    const { eye, forward } = this.probe;
    const { eyeHeight } = this.level;
    this.navigation.frame(
      eye.clone().addScaledVector(forward, 3 * eyeHeight),
      forward,
      14 * eyeHeight,
    );
  }

  frameWorld() {
    const { box, size } = this.level;
    this.navigation.frame(box.getCenter(new Vector3()), this.probe.forward, 1.2 * size);
  }

  toggleDoor(door) {
    if (!this.ownShut.delete(door) && !this.instanceShut.has(door)) this.ownShut.add(door);
    this.changed();
  }

  /** The `shut` field of a query. The daemon adds the instance's own shut doors. */
  get shut() {
    return { portals: [...this.ownShut] };
  }

  /** Applies the panel's settings. */
  configure() {
    const settings = panel.settings();
    this.tool = this.tools[settings.tool];
    Object.values(this.tools).forEach((tool) => tool !== this.tool && tool.clear());
    panel.setText('hint', this.tool.hint);
    panel.element('sweep-section').hidden = settings.tool !== 'sweep';
    this.settings = settings;
    this.probe.fovDegrees = settings.fovDegrees;
    this.probe.far = fields.far.value;
    this.navigation.setFlying(settings.flying);
    this.meshes.configure(settings);
    this.clusters.configure(settings);
    this.volumes.configure(settings);
    times.clear();
    this.changed();
  }

  /** Redraws the probe at once, and schedules new queries. */
  changed() {
    this.#stale = true;
    this.#drawProbe();
    this.wake();
  }

  #drawProbe() {
    const { level, probe } = this;
    const top = probe.eye.dot(level.up) + 0.45 * level.eyeHeight;
    cutaway.setComponents(0, 0, 0, 1);
    if (this.settings.cutaway) cutaway.set(level.up.clone().negate(), top);
    probe.draw();
    fields.eye.show(panel.numbers(probe.eye));
    fields.forward.show(panel.numbers(probe.forward));
    panel.element('fov-shown').value = `${probe.fovDegrees}°`;
  }

  /** Reads the instance's doors, movers and players. This is also how a reload is noticed. */
  async follow() {
    const doors = await this.client.ask('doors');
    const movers = await this.client.ask('movers');
    const state = [doors.shut, ...Object.values(movers)].join('/');
    if (state !== this.#liveState) {
      this.#liveState = state;
      this.instanceShut = new Set(doors.portals.filter((_, i) => doors.shut[i]));
      this.#movers = movers;
      this.meshes.setMovers(movers);
      this.#stale = true;
    }
    if (this.client.names.instance && (await this.players.follow(this.client))) this.#stale = true;
    // An instance may move its billboards too.
    this.#cameraMoved ||= Boolean(this.client.names.instance);
  }

  /** Repeats the queries whose results are out of date. */
  async refresh() {
    const [stale, cameraMoved] = [this.#stale, this.#cameraMoved];
    this.#stale = this.#cameraMoved = false;
    if (stale) await this.#queryAndDraw();
    if (stale || cameraMoved) {
      await this.billboards.refresh(this.client, this.settings.clouds);
      await this.insetBillboards.refresh(this.client, this.settings.clouds);
      panel.showTimes(times);
    }
  }

  /** Fetches a large world's surroundings again once the probe is well away from their centre. */
  async #followProbe() {
    const { client, level, probe, meshes } = this;
    const { center, radius } = level.surroundings ?? {};
    const reach = Math.max(Math.min(radius / 2, level.size / 50), level.eyeHeight);
    if (center?.distanceTo(probe.eye) <= reach) return;
    level.surroundings = await fetchSurroundings(client, level, probe.eye.clone());
    meshes.showObjects(level.surroundings.objects);
    if (this.#movers) meshes.setMovers(this.#movers);
  }

  async #queryAndDraw() {
    const { client, level, probe, meshes, settings, tool, shut } = this;
    await probe.settle(client);
    if (level.isLarge) await this.#followProbe();
    // The probe may move on while the answers come.
    const pose = { eye: probe.eye.clone(), forward: probe.forward.clone(), far: probe.far };
    const view = { camera: probe.camera, shut };
    const visible = await client.ask('visible', view);
    const trace = settings.views ? await client.ask('trace', view) : null;
    const clip = ['clip', 'lod'].includes(settings.colouring)
      ? await client.ask('clip', { camera: view.camera, lod_base: fields.lodBase.value })
      : null;
    const answer = await tool.answer(this);

    const allShut = new Set([...this.ownShut, ...this.instanceShut]);
    this.#drawProbe();
    this.frusta.draw(trace, pose, settings.colouring === 'visible' ? VIEW_LIGHT : WHITE_LIGHT);
    this.clusters.highlight(settings.clusters ? visible.clusters : []);
    this.clusters.setShut(allShut);
    panel.showDoors(allShut, this.instanceShut);
    this.players.draw(this.#movers);
    const shown = { ...visible, movers: this.players.set ?? visible.movers };
    panel.showLegend([
      ...colourings[settings.colouring]({
        level,
        meshes,
        visible: shown,
        clip,
        selection: tool.selection,
      }),
      ...(settings.volumes ? this.volumes.legend : []),
    ]);
    panel.setText('answer', answer);
    panel.setText('seen', this.#summarise(visible));
    redraw();
  }

  #summarise({ objects, movers, clusters, start_clusters: starts, widened }) {
    const { level, meshes } = this;
    const parts = [`${objects.length} of ${panel.counted(level.objects.names.length, 'object')}`];
    if (meshes.moverIds.length)
      parts.push(`${movers.length} of ${panel.counted(meshes.moverIds.length, 'mover')}`);
    if (level.clusters.names.length === 0) {
      return `It sees ${parts.join(' and ')}. With no clusters, walls hide nothing.`;
    }
    const reached = panel.counted(
      clusters.filter((cluster) => cluster !== OUTDOORS).length,
      'cluster',
    );
    const merged = widened ? ' Some views were merged.' : '';
    return `From ${level.name('clusters', starts[0])} it sees ${parts.join(' and ')}, through ${reached}.${merged}`;
  }
}
