// A game server's loop: move the players, and tell each one only about those whom they may see.
// Three players stand in the sample's house, and a fourth runs round it. Each tick is one request.
//
// With the daemon serving the sample, run these here:
//     npm install --no-save "$(npm pack --silent ../../build/packages/typescript)"
//     node server.js
import { Batch, Client, UpdateAction } from 'sightline-client';

const TICK_SECONDS = 1 / 64;
const BODY = [-0.3, -0.3, 0, 0.3, 0.3, 1.8];
const EYE_HEIGHT = 1.625;

const ids = [1, 2, 3, 4];
let feet = Float32Array.of(-0.4, 2, 0.3, -4, 2, 0.3, 4, 0, 3.3, 10, 0, 0);
const velocities = new Float32Array(feet.length);

const match = await Client.connect({ world: 'sample', instance: 'example' });
await match.createInstance(); // It ends with this connection.
await match.setMovers({ action: UpdateAction.Add, ids, boxes: ids.flatMap(() => BODY) });

for (let tick = 0; tick < 640; tick++) {
  // Your players' input goes here. The runner circles the house, and falls where it can.
  velocities.set([-feet[10] / 2, feet[9] / 2, -2], 9);
  const eyes = feet.map((value, index) => (index % 3 === 2 ? value + EYE_HEIGHT : value));
  const displacements = velocities.map((speed) => speed * TICK_SECONDS);

  const batch = new Batch();
  batch.setMovers({ action: UpdateAction.Move, ids, positions: feet, velocities });
  const seen = batch.interest({
    viewers: ids,
    eyes,
    velocities,
    margin: 0.2,
    lookahead: 0.1,
    hold: 8,
  });
  const moved = batch.move({ feet, displacements, radius: 0.3, height: 1.8, step: 0.4 });
  await match.send(batch);
  feet = moved.result.feet;

  // A real server starts and stops sending those players' state here.
  for (const [index, player] of ids.entries()) {
    for (const other of seen.result.entered.get(index)) {
      if (Number(other) !== player) console.log(`tick ${tick}: tell ${player} about ${other}`);
    }
    for (const other of seen.result.left.get(index)) {
      console.log(`tick ${tick}: stop telling ${player} about ${other}`);
    }
  }
}
match.close();
