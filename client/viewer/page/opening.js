// Choosing where the probe first stands: somewhere with a view through several portals.
import { boxAt } from './level.js';
import { Vector3 } from './three.js';

const MOST_PLACES = 100;
const HEADINGS = 8;
/** Enough to show portals at work, and few enough to tell apart. */
const GOOD_CLUSTER_COUNT = 60;

const flatten = (points) => points.flatMap((point) => point.toArray());

function spread(items) {
  const stride = Math.ceil(items.length / MOST_PLACES);
  return items.filter((_, i) => i % stride === 0);
}

/** The middles of the roomier clusters or, with none, a grid across the world. */
function candidates({ clusters, box }) {
  if (clusters.names.length > 0) {
    const boxes = clusters.names.map((_, i) => boxAt(clusters.bounds, i));
    const width = (cell) => Math.min(...cell.getSize(new Vector3()).toArray());
    const roomier = boxes
      .sort((a, b) => width(b) - width(a))
      .slice(0, Math.ceil(0.7 * boxes.length));
    return spread(roomier).map((cell) => cell.getCenter(new Vector3()));
  }
  const steps = [0.5, 0.35, 0.65, 0.2, 0.8];
  return steps.flatMap((x) =>
    steps.flatMap((y) =>
      steps.map((z) =>
        box
          .getSize(new Vector3())
          .multiply(new Vector3(x, y, z))
          .add(box.min),
      ),
    ),
  );
}

async function findFloors(source, level) {
  const points = candidates(level);
  const { heights } = await source.ask('ground', {
    points: flatten(points),
    max_slope_degrees: 30,
  });
  return points
    .map((point, i) => point.setComponent(level.upAxis, heights[i]))
    .filter((_, i) => !isNaN(heights[i]));
}

/** People are a little over half as tall as the lower ceilings. */
async function guessEyeHeight(source, level, floors) {
  const skies = floors.map((floor) => floor.clone().addScaledVector(level.up, level.size));
  const { fractions } = await source.ask('sight', {
    origins: flatten(floors),
    targets: flatten(skies),
    hits: true,
  });
  const ceilings = fractions.filter((fraction) => fraction > 1e-4).sort();
  const height =
    ceilings.length > floors.length / 4 ? 0.55 * ceilings[Math.floor(ceilings.length / 4)] : 0.02;
  return Math.min(height, 0.1) * level.size;
}

/** Gives an eye and a direction, and sets the level's eye height. */
export async function chooseOpening(source, level) {
  const floors = await findFloors(source, level);
  const east = new Vector3(1, 0, 0);
  if (floors.length === 0) return { eye: level.box.getCenter(new Vector3()), forward: east };
  level.eyeHeight = await guessEyeHeight(source, level, floors);

  const eyes = [];
  const forwards = [];
  for (const floor of floors) {
    for (let turn = 0; turn < HEADINGS; turn++) {
      eyes.push(floor.clone().addScaledVector(level.up, level.eyeHeight));
      forwards.push(east.clone().applyAxisAngle(level.up, (2 * Math.PI * turn) / HEADINGS));
    }
  }
  const [origins, directions] = [flatten(eyes), flatten(forwards)];
  const reach = 6 * level.eyeHeight;
  const targets = origins.map((coordinate, i) => coordinate + reach * directions[i]);
  const { fractions } = await source.ask('sight', { origins, targets, hits: true });
  const { first_clusters: firsts } = await source.ask('views', {
    cameras: { shared: { perspective: {} }, eyes: origins, forwards: directions },
    layers: 0,
    clusters: true,
  });
  const scores = eyes.map((_, i) => {
    const reached = firsts[i + 1] - firsts[i];
    const elbowRoom = isNaN(fractions[i]) ? 1 : fractions[i];
    return elbowRoom * Math.min(reached, GOOD_CLUSTER_COUNT ** 2 / reached);
  });
  const best = scores.indexOf(Math.max(...scores));
  return { eye: eyes[best], forward: forwards[best] };
}
