// What the tools share. Each handles a `click`. Its `answer` is called again after each change, so
// that it follows the probe, the doors and the movers.
import { NONE } from './daemon.js';
import { Overlay } from './overlays.js';
import * as palette from './palette.js';
import { tube } from './polygons.js';
import { BOTH_VIEWPORTS } from './renderer.js';

export const isFloor = (level, normal) => normal.dot(level.up) > 0.5;

/** A point just off a wall, or over a floor: at the probe's height, if the ceiling allows it. */
export function offsetFromSurface({ level, probe, meshes }, { point, normal }) {
  const least = level.eyeHeight / 10;
  if (!isFloor(level, normal)) return point.clone().addScaledVector(normal, least);
  const headroom = meshes.headroom(point);
  const wanted = Math.max(probe.standingHeight, least);
  const height = wanted < headroom - least ? wanted : Math.min(level.eyeHeight, 0.8 * headroom);
  return point.clone().addScaledVector(level.up, height);
}

export function describeHit(level, result, item) {
  const name = level.name('objects', result.objects[item], result.movers[item]);
  return `${name} (${level.description.surface_names[result.surfaces[item]]})`;
}

/** What stopped the one line or shape of a result. */
export function describeBlocker(level, result) {
  return result.doors[0] === NONE
    ? describeHit(level, result, 0)
    : `the door ${level.name('portals', result.doors[0])}`;
}

export class Tool {
  overlays = [];

  constructor(session) {
    this.session = session;
    this.level = session.level;
  }

  overlay(kind, colour, options) {
    this.overlays.push(
      new Overlay(kind, colour, { occludedOpacity: 0.5, layer: BOTH_VIEWPORTS, ...options }),
    );
    return this.overlays.at(-1);
  }

  /** The faces of a thick line through the points. */
  path(points) {
    return points.slice(1).flatMap((point, i) => tube(points[i], point, this.level.eyeHeight / 35));
  }

  clear() {
    this.overlays.forEach((overlay) => overlay.draw([]));
  }

  /** Copies the clicks of the same tool from before a reload. */
  resume() {}

  async answer() {
    return '';
  }
}

/** A tool that takes two clicks. Its `endAt` turns a click's hit into one of the `ends`. */
export class LineTool extends Tool {
  ends = [];
  endPoints = this.overlay('points', 0xffffff);
  clearPart = this.overlay('faces', palette.OPEN);
  blockedPart = this.overlay('faces', palette.SHUT);
  impact = this.overlay('points', palette.SHUT, { size: 16, occludedOpacity: 1 });

  endAt(hit) {
    return offsetFromSurface(this.session, hit);
  }

  click(ray) {
    const hit = this.session.meshes.pick(ray);
    if (!hit) return;
    if (this.ends.length === 2) this.clear();
    this.ends = [...this.ends, this.endAt(hit)];
  }

  clear() {
    super.clear();
    this.ends = [];
  }

  resume({ ends }) {
    this.ends = ends;
  }

  drawLine(from, stop, to, impacts) {
    this.clearPart.draw(this.path([from, stop]));
    this.blockedPart.draw(this.path([stop, to]));
    this.impact.draw(impacts);
  }
}
