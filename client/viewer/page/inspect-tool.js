// The tool that shows what a level's file says of a volume or an object.
import { NONE } from './daemon.js';
import * as palette from './palette.js';
import { counted, numbers } from './panel.js';
import { MAIN_ONLY } from './renderer.js';
import { Tool } from './tool.js';

const MAX_KEYS_SHOWN = 16;
const MAX_LINE_LENGTH = 100;

function keyLines({ owners, first_keys: firsts, key_counts: counts, names, values }, owner) {
  const run = owners.indexOf(owner);
  const own = Array.from({ length: counts[run] ?? 0 }, (_, i) => firsts[run] + i);
  const lines = own.slice(0, MAX_KEYS_SHOWN).map((i) => {
    const line = `${names[i]}: ${values[i]}`;
    return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line;
  });
  const more = own.length - lines.length;
  if (more > 0) lines.push(`“sightline describe” has ${counted(more, 'more key')}.`);
  return own.length > 0 ? lines : ['It has no keys.'];
}

export class InspectTool extends Tool {
  hint = 'Click a volume or an object, to see its keys.';
  outline = this.overlay('faces', palette.SELECTED, {
    opacity: 0.35,
    occludedOpacity: 0.1,
    layer: MAIN_ONLY,
  });

  click(ray) {
    const { meshes, volumes } = this.session;
    const [solid, hit] = [meshes.pick(ray), volumes.pick(ray)];
    this.clear();
    // A flat trigger may lie in a floor.
    if (hit && !(solid?.distance < 0.999 * hit.distance)) this.volume = hit.volume;
    else if (solid && solid.key !== NONE) this.selection = meshes.selection(solid.key);
  }

  clear() {
    super.clear();
    this.volume = this.selection = undefined;
  }

  resume({ volume, selection, level: before }) {
    // A reload may have renumbered them.
    const same = (kind, index) => this.level[kind].names[index] === before[kind].names[index];
    this.volume = same('volumes', volume) ? volume : undefined;
    this.selection = same('objects', selection?.object) ? selection : undefined;
  }

  async answer({ volumes }) {
    const { level, volume, selection } = this;
    const { object_keys: objectKeys, volume_keys: volumeKeys } = level.description;
    if (volume !== undefined) {
      this.outline.draw(volumes.triangles[volume]);
      const target = level.target(volume);
      const way = target ? `, which leads to ${numbers(target)}` : '';
      const title = `Volume ${volume} is ${level.volumeName(volume)}${way}.`;
      return [title, ...keyLines(volumeKeys, volume)].join('\n');
    }
    if (selection?.object === undefined) return selection ? `It is mover ${selection.mover}.` : '';
    const title = `Object ${selection.object} is ${level.name('objects', selection.object)}.`;
    return [title, ...keyLines(objectKeys, selection.object)].join('\n');
  }
}
