// Choosing where the probe first stands: somewhere with a view through several portals.
import { boxAt } from './level.js';
import { Vector3 } from './three.js';

const MAX_PLACES = 100;
const HEADINGS = 8;
/** Enough to show portals at work, and few enough to tell apart. */
const GOOD_CLUSTER_COUNT = 60;

const flatten = (points) => points.flatMap((point) => point.toArray());

function sample(items) {
  const stride = Math.ceil(items.length / MAX_PLACES);
  return items.filter((_, i) => i % stride === 0);
}

/** The centres of the wider clusters. With no clusters, a grid across the world. */
function candidates({ clusters, box }) {
  if (clusters.names.length > 0) {
    const boxes = clusters.names.map((_, i) => boxAt(clusters.bounds, i));
    const width = (bounds) => Math.min(...bounds.getSize(new Vector3()).toArray());
    const widest = boxes
      .sort((a, b) => width(b) - width(a))
      .slice(0, Math.ceil(0.7 * boxes.length));
    return sample(widest).map((bounds) => bounds.getCenter(new Vector3()));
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

async function findFloors(client, level) {
  const points = candidates(level);
  const { heights } = await client.ask('ground', {
    points: flatten(points),
    max_slope_degrees: 30,
  });
  return points
    .map((point, i) => point.setComponent(level.upAxis, heights[i]))
    .filter((_, i) => !isNaN(heights[i]));
}

/**
 * Guesses 55% of the lower quartile of the ceiling heights, or 2% of the level with few ceilings.
 */
async function guessEyeHeight(client, level, floors) {
  const overhead = floors.map((floor) => floor.clone().addScaledVector(level.up, level.size));
  const { fractions } = await client.ask('sight', {
    origins: flatten(floors),
    targets: flatten(overhead),
    hits: true,
  });
  const ceilings = fractions.filter((fraction) => fraction > 1e-4).sort();
  const height =
    ceilings.length > floors.length / 4 ? 0.55 * ceilings[Math.floor(ceilings.length / 4)] : 0.02;
  return Math.min(height, 0.1) * level.size;
}

/** Gives an eye and a direction, and sets the level's eye height. */
export async function chooseStartPose(client, level) {
  const floors = await findFloors(client, level);
  const east = new Vector3(1, 0, 0);
  if (floors.length === 0) return { eye: level.box.getCenter(new Vector3()), forward: east };
  if (!level.isLarge) level.eyeHeight = await guessEyeHeight(client, level, floors);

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
  const { fractions } = await client.ask('sight', { origins, targets, hits: true });
  const { first_clusters: firsts } = await client.ask('views', {
    cameras: { shared: { perspective: {} }, eyes: origins, forwards: directions },
    layers: 0,
    clusters: true,
  });
  const scores = eyes.map((_, i) => {
    const reached = firsts[i + 1] - firsts[i];
    const clearance = isNaN(fractions[i]) ? 1 : fractions[i];
    return clearance * Math.min(reached, GOOD_CLUSTER_COUNT ** 2 / reached);
  });
  const best = scores.indexOf(Math.max(...scores));
  return { eye: eyes[best], forward: forwards[best] };
}
