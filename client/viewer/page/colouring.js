// The ways of colouring the level. Each sets the colours and returns its legend.
import { OUTDOORS } from './daemon.js';
import * as palette from './palette.js';

const MODE_CLIPPED = 2;

function byVisibility({ level, meshes, visible, selection }) {
  const { objects } = level;
  const count = objects.names.length;
  const moverKeys = new Map(meshes.moverIds.map((id, i) => [id, count + i]));
  const isMarker = (key) => !(objects.triangle_counts[key] > 0);
  meshes.materials.colourBy('object', count + moverKeys.size, palette.UNSEEN, (set) => {
    for (let key = 0; key < count + moverKeys.size; key++) {
      if (isMarker(key)) set(key, palette.MARKER_UNSEEN);
    }
    const seenMovers = Array.from(visible.movers, (id) => moverKeys.get(id)).filter(
      Number.isInteger,
    );
    for (const key of [...visible.objects, ...seenMovers]) {
      const scenery =
        objects.systems[key] === OUTDOORS ? palette.LANDSCAPE_SEEN : palette.SCENERY_SEEN;
      const solid = meshes.scenery.has(key) ? scenery : palette.SEEN;
      set(key, isMarker(key) ? palette.MARKER_SEEN : solid);
    }
    const chosen = selection?.mover ? moverKeys.get(BigInt(selection.mover)) : selection?.object;
    if (chosen !== undefined) set(chosen, palette.SELECTED);
  });
  return [
    [palette.SEEN, 'seen'],
    [palette.UNSEEN, 'unseen'],
    [palette.MARKER_SEEN, 'seen marker'],
    [palette.MARKER_UNSEEN, 'unseen marker'],
    [palette.SCENERY_SEEN, 'seen building'],
    [palette.LANDSCAPE_SEEN, 'seen landscape'],
  ];
}

/** `classes` are colours with names, and `classify` gives the class of an item of a ClipResult. */
function byTfrag({ level, meshes, clip }, classes, classify) {
  const counts = classes.map(() => 0);
  meshes.materials.colourBy('tfrag', level.description.tfrag_count, palette.UNSEEN, (set) => {
    clip.tfrags.forEach((tfrag, i) => {
      counts[classify(i)]++;
      set(tfrag, classes[classify(i)][0]);
    });
  });
  return [
    ...classes.map(([colour, name], i) => [colour, `${name}: ${counts[i]}`]),
    [palette.UNSEEN, `culled: ${level.description.tfrag_count - clip.tfrags.length}`],
  ];
}

function bySurface({ level, meshes }) {
  const legend = level.description.surface_names.map((name, i) => [palette.surfaceColour(i), name]);
  meshes.materials.colourBy('surface', legend.length, palette.MARKER_UNSEEN, (set) => {
    legend.forEach(([colour], surface) => set(surface, colour));
  });
  return legend;
}

const CLIP_CLASSES = [
  [palette.DRAWN, 'drawn'],
  [palette.CLIPPED, 'clipped'],
];
const LOD_CLASSES = palette.LODS.map((colour, lod) => [colour, `LOD ${lod}`]);

export const colourings = {
  visible: byVisibility,
  clip: (known) =>
    byTfrag(known, CLIP_CLASSES, (i) => Number(known.clip.modes[i] === MODE_CLIPPED)),
  lod: (known) => byTfrag(known, LOD_CLASSES, (i) => known.clip.lods[i]),
  surface: bySurface,
};
