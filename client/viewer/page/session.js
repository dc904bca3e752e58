// One loaded world on the page: what is asked after each change, and who draws the answers.
import { Beams } from './beams.js';
import { Cells } from './cells.js';
import { Clouds } from './clouds.js';
import { colourings } from './colouring.js';
import { OUTDOORS, times } from './daemon.js';
import { fields } from './fields.js';
import { Navigation } from './navigation.js';
import { VIEW_LIGHT, WHITE_LIGHT } from './palette.js';
import * as panel from './panel.js';
import { Probe } from './probe.js';
import { Solids } from './solids.js';
import {
  camera,
  clearStage,
  cutaway,
  INSET_ONLY,
  OUTSIDE_ONLY,
  probeCamera,
  redraw,
} from './stage.js';
import { Vector3 } from './three.js';
import { makeTools } from './tools.js';

/** With more, drawing them all hides the level, so they start switched off. */
const FEW_CELLS = 60;

export class Session {
  /** Doors shut on this page alone. They travel with each query. */
  ownShut = new Set();
  instanceShut = new Set();
  #stale = true;
  #cameraMoved = true;
  #liveState = '';

  /** `wake` is called when there is something new to ask. */
  constructor(source, level, opening, wake) {
    this.source = source;
    this.level = level;
    this.wake = wake;
    this.probe = new Probe(level, opening);
    this.solids = new Solids(level);
    this.cells = new Cells(level);
    this.beams = new Beams(level);
    this.clouds = new Clouds(level, camera, OUTSIDE_ONLY);
    this.probeClouds = new Clouds(level, probeCamera, INSET_ONLY);
    this.tools = makeTools(this);
    this.navigation = new Navigation(level, () => {
      this.#cameraMoved = true;
      wake();
    });
    panel.showContents(level);
    panel.listDoors(level, (door) => this.toggleDoor(door));
  }

  /** Sets what suits this world. */
  async start() {
    const { level } = this;
    const { start_clusters: starts } = await this.source.ask('visible', {
      camera: this.probe.camera,
    });
    const indoors = starts[0] !== OUTDOORS;
    const few = level.portals.names.length <= FEW_CELLS;
    const ownLods = level.description.tfrag_blocks?.lod_bases.some((base) => !isNaN(base));
    panel.element('cutaway').checked = indoors;
    panel.element('portals').checked = few;
    fields.far.set('');
    fields.lodBase.set(ownLods ? '' : String(Number((level.size / 25).toPrecision(2))));
    if (indoors) this.frameProbe();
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
    clearStage();
    panel.clearWorld();
  }

  /** Withdraws the answers, which may no longer hold, until they have been asked again. */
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

  /** The doors to add to the instance's, as a query names them. */
  get shut() {
    return { portals: [...this.ownShut] };
  }

  /** Takes up the panel's settings. */
  configure() {
    const settings = panel.settings();
    this.tool = this.tools[settings.tool];
    Object.values(this.tools).forEach((tool) => tool !== this.tool && tool.clear());
    panel.say('hint', this.tool.hint);
    this.settings = settings;
    this.probe.fovDegrees = settings.fovDegrees;
    this.probe.far = fields.far.value;
    this.navigation.setFlying(settings.flying);
    this.solids.configure(settings);
    this.cells.configure(settings);
    times.clear();
    this.changed();
  }

  /** Shows at once what needs no answer, and has the rest asked. */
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

  /** Reads the instance's doors and movers. It also finds out that the world was reloaded. */
  async follow() {
    const doors = await this.source.ask('doors');
    const movers = await this.source.ask('movers');
    const state = [doors.shut, ...Object.values(movers)].join('/');
    if (state !== this.#liveState) {
      this.#liveState = state;
      this.instanceShut = new Set(doors.portals.filter((_, i) => doors.shut[i]));
      this.solids.setMovers(movers);
      this.#stale = true;
    }
    // An instance may move its clouds too.
    this.#cameraMoved ||= Boolean(this.source.names.instance);
  }

  /** Asks whatever is out of date. */
  async refresh() {
    const [stale, cameraMoved] = [this.#stale, this.#cameraMoved];
    this.#stale = this.#cameraMoved = false;
    if (stale) await this.#look();
    if (stale || cameraMoved) {
      await this.clouds.refresh(this.source, this.settings.clouds);
      await this.probeClouds.refresh(this.source, this.settings.clouds);
      panel.showTimes(times);
    }
  }

  async #look() {
    const { source, level, probe, solids, settings, tool, shut } = this;
    await probe.settle(source);
    // The probe may move on while the answers come.
    const pose = { eye: probe.eye.clone(), forward: probe.forward.clone(), far: probe.far };
    const view = { camera: probe.camera, shut };
    const visible = await source.ask('visible', view);
    const trace = settings.views ? await source.ask('trace', view) : null;
    const clip = ['clip', 'lod'].includes(settings.colouring)
      ? await source.ask('clip', { camera: view.camera, lod_base: fields.lodBase.value })
      : null;
    const answer = await tool.answer(this);

    const allShut = new Set([...this.ownShut, ...this.instanceShut]);
    this.#drawProbe();
    this.beams.draw(trace, pose, settings.colouring === 'visible' ? VIEW_LIGHT : WHITE_LIGHT);
    this.cells.highlight(settings.clusters ? visible.clusters : []);
    this.cells.setShut(allShut);
    panel.showDoors(allShut, this.instanceShut);
    panel.showLegend(
      colourings[settings.colouring]({ level, solids, visible, clip, subject: tool.subject }),
    );
    panel.say('answer', answer);
    panel.say('seen', this.#summarise(visible));
    redraw();
  }

  #summarise({ objects, movers, clusters, start_clusters: starts, widened }) {
    const { level, solids } = this;
    const parts = [`${objects.length} of ${panel.counted(level.objects.names.length, 'object')}`];
    if (solids.moverIds.length)
      parts.push(`${movers.length} of ${panel.counted(solids.moverIds.length, 'mover')}`);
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
