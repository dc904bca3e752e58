// The tools, by name, and those that are too short for a file of their own.
import { MOVER, NONE, PICK_ALL } from './daemon.js';
import { InspectTool } from './inspect-tool.js';
import * as palette from './palette.js';
import { number, numbers } from './panel.js';
import { centroid, pointAt } from './polygons.js';
import { MAIN_ONLY } from './renderer.js';
import { SweepTool } from './sweep-tool.js';
import { describeBlocker, describeHit, LineTool, offsetFromSurface, Tool } from './tool.js';

const SIGHT_CLEAR = 0;

class ProbeTool extends Tool {
  hint = 'Click to stand the probe there, or Shift-click to aim it. Its two dots can be dragged.';

  click(ray, { shiftKey }) {
    const { probe, meshes } = this.session;
    const hit = meshes.pick(ray);
    if (!hit) return;
    if (shiftKey) probe.lookAlong(hit.point.clone().sub(probe.eye));
    else probe.moveTo(offsetFromSurface(this.session, hit));
  }
}

class DoorTool extends Tool {
  hint = this.level.doors.length
    ? 'Click a green door to shut it, or a red one to open it. Only this page sees the change.'
    : 'This world has no doors.';

  click(ray) {
    this.door = this.session.clusters.pickDoor(ray);
    if (this.door !== undefined) this.session.toggleDoor(this.door);
  }

  clear() {
    this.door = undefined;
  }

  async answer() {
    const { door, session } = this;
    if (door === undefined) return '';
    const state = session.instanceShut.has(door)
      ? 'shut by the instance, which the viewer leaves alone'
      : session.ownShut.has(door)
        ? 'shut'
        : 'open';
    return `${this.level.name('portals', door)} is ${state}.`;
  }
}

class SightTool extends LineTool {
  hint = 'Click two points. One on a floor is lifted to the height of the probe.';

  async answer({ client, shut }) {
    const { level, ends } = this;
    const [from, to] = ends;
    this.endPoints.draw(ends);
    if (!to) return from ? `From ${numbers(from)}. Click the other end.` : '';
    const result = await client.ask('sight', {
      origins: from.toArray(),
      targets: to.toArray(),
      hits: true,
      shut,
    });
    if (ends !== this.ends) return '';
    const clear = result.statuses[0] === SIGHT_CLEAR;
    const stop = clear ? to : from.clone().lerp(to, result.fractions[0]);
    this.drawLine(from, stop, to, clear ? [] : [stop]);
    const length = number(from.distanceTo(to));
    const line = `From ${numbers(from)} to ${numbers(to)}.`;
    if (clear) return `${line}\nClear, for all its length of ${length}.`;
    const blocker = describeBlocker(level, result);
    return `${line}\nBlocked by ${blocker}\nat ${numbers(stop)}, after ${number(from.distanceTo(stop))} of ${length}.`;
  }
}

class GroundTool extends Tool {
  hint = 'Click to drop a point: from the height of the probe over a floor, or from a wall.';
  start = this.overlay('points', 0xffffff);
  fall = this.overlay('faces', 0xffffff);
  landing = this.overlay('points', palette.OPEN, { size: 16, occludedOpacity: 1 });
  lower = this.overlay('points', palette.OPEN, { size: 9 });

  click(ray) {
    const hit = this.session.meshes.pick(ray);
    this.point = hit && offsetFromSurface(this.session, hit);
  }

  clear() {
    super.clear();
    this.point = undefined;
  }

  resume({ point }) {
    this.point = point;
  }

  async answer({ client }) {
    const { level, point } = this;
    const query = {
      points: point?.toArray(),
      pick: PICK_ALL,
      above: 0,
      normals: true,
      ids: true,
      liquids: true,
    };
    const result = point && (await client.ask('ground', query));
    if (!point || point !== this.point) {
      super.clear();
      return '';
    }
    const [first, ...others] = Array.from(result.heights, (height) =>
      point.clone().setComponent(level.upAxis, height),
    );
    this.start.draw([point]);
    this.fall.draw(first ? this.path([point, first]) : []);
    this.landing.draw(first ? [first] : []);
    this.lower.draw(others);
    if (!first) return `There is no ground under ${numbers(point)}.`;
    const slope = Math.round((pointAt(result.normals, 0).angleTo(level.up) * 180) / Math.PI);
    const liquid =
      result.liquid_volumes[0] === NONE
        ? ''
        : `\nIt is under ${number(result.liquid_heights[0] - result.heights[0])} of ${level.volumeName(result.liquid_volumes[0])}.`;
    const below = others.length
      ? `\nFloors below: ${Array.from(result.heights.slice(1), number).join(', ')}`
      : '';
    return `Lands at ${numbers(first)} on ${describeHit(level, result, 0)}, which slopes ${slope}°.${liquid}${below}`;
  }
}

/** Indexed by Verdict. Each takes the name of the portal that stopped the traversal. */
const VERDICTS = [
  () => 'is visible',
  () => 'is hidden by its flags, or has been removed',
  () => 'is on other layers',
  () => "is outside the probe's field of view",
  () => 'is not visible: its cluster is reached, but by views that miss it',
  (portal) => `is not visible: the door ${portal} is shut`,
  (portal) => `is not visible: the next portal, ${portal}, is out of view`,
  (portal) => `is not visible: the portal ${portal} faces away`,
  () => 'is not visible: no portals lead to it',
  () => 'is not visible: the eye is in no cluster, and nothing leads there from outdoors',
];

class ExplainTool extends Tool {
  hint = 'Click an object, to learn why the probe sees it or does not.';
  chain = this.overlay('faces', palette.SELECTED, { layer: MAIN_ONLY });
  steps = this.overlay('points', palette.SELECTED, { occludedOpacity: 1, layer: MAIN_ONLY });
  stop = this.overlay('faces', palette.SHUT, { opacity: 0.6, occludedOpacity: 0.4 });

  click(ray) {
    const { meshes } = this.session;
    const hit = meshes.pick(ray);
    this.selection = hit && hit.key !== NONE ? meshes.selection(hit.key) : undefined;
  }

  clear() {
    super.clear();
    this.selection = undefined;
  }

  resume({ selection, level: before }) {
    const name = before.objects.names[selection?.object];
    const { names } = this.level.objects;
    // A reload may have renumbered the objects.
    const object = names[selection?.object] === name ? selection?.object : names.indexOf(name);
    if (selection?.mover) this.selection = selection;
    else if (object >= 0) this.selection = { object };
  }

  async answer({ client, shut, probe, meshes }) {
    const { level, selection } = this;
    const present =
      selection && !(selection.mover && !meshes.moverIds.includes(BigInt(selection.mover)));
    const result =
      present &&
      (await client.ask('explain', { view: { camera: probe.camera, shut }, ...selection }));
    if (!result || selection !== this.selection) {
      super.clear();
      return selection && !present ? `Mover ${selection.mover} has been removed.` : '';
    }
    const passed = [...result.portals]
      .filter((portal) => portal !== NONE)
      .map((portal) => level.corners(portal));
    const stopped = result.stopping_portal === NONE ? [] : [level.corners(result.stopping_portal)];
    const route = [probe.eye, ...[...passed, ...stopped].map(centroid)];
    this.chain.draw(this.path(route));
    this.steps.draw(route.slice(1));
    this.stop.draw(stopped);

    const names = (clusters) => Array.from(clusters, (cluster) => level.name('clusters', cluster));
    const shorten = (list) =>
      list.length > 6 ? [...list.slice(0, 3), '…', ...list.slice(-2)] : list;
    const name = level.name('objects', selection.object ?? MOVER, selection.mover);
    const occluder = () =>
      result.occluder_door === NONE
        ? level.name('objects', result.occluder_object, result.occluder_mover)
        : `the door ${level.name('portals', result.occluder_door)}`;
    return [
      `${name} ${VERDICTS[result.verdict](level.name('portals', result.stopping_portal))}.`,
      result.occluded && `For interest, it is hidden behind ${occluder()}.`,
      result.homes.length && `It is in ${shorten(names(result.homes)).join(', ')}.`,
      result.clusters.length && `The view goes ${shorten(names(result.clusters)).join(' → ')}.`,
    ]
      .filter(Boolean)
      .join('\n');
  }
}

export function makeTools(session) {
  return {
    probe: new ProbeTool(session),
    door: new DoorTool(session),
    sight: new SightTool(session),
    ground: new GroundTool(session),
    explain: new ExplainTool(session),
    sweep: new SweepTool(session),
    inspect: new InspectTool(session),
  };
}
