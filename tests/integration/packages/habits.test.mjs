// What is particular to the TypeScript package, and so not in the conformance suite.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import net from 'node:net';
import test from 'node:test';

import * as sl from 'sightline-client';

const upstairs = { points: [0, 0, 5] };

function withClient(name, body) {
  test(name, async () => {
    const client = await sl.Client.connect();
    await body(client).finally(() => client.close());
  });
}

test('require gives the same classes as import', () => {
  assert.equal(createRequire(import.meta.url)('sightline-client').NotFoundError, sl.NotFoundError);
});

withClient('calls that overlap share the connection', async (client) => {
  const counts = [...Array(200).keys()];
  const asked = counts.map((count) => client.ground({ points: new Float32Array(3 * count) }));
  assert.deepEqual(
    (await Promise.all(asked)).map((each) => each.heights.length),
    counts,
  );
  assert.equal(client.connectionCount, 1);
  assert.deepEqual(
    [client.worldHash],
    [...(await client.on({ world: 'nowhere' }).worlds()).hashes],
  );
});

withClient('a wrong argument is named, and leaves its batch as it was', async (client) => {
  const batch = new sl.Batch();
  const wrong = [
    ['ground', { point: [] }, /ground has no point, only points, pick/],
    ['ground', { points: [[0, 0, 5]] }, /ground.points\[0\] must be a number, not \[ 0, 0, 5 \]/],
    ['ground', { points: { x: 0, y: 0, z: 5 } }, /ground.points must be a flat array/],
    ['ground', [0, 0, 5], /ground must be an object with points/],
    ['ground', { pick: 'all' }, /ground.pick must be a whole number/],
    ['ground', { normals: 1 }, /ground.normals must be true or false/],
    ['setMovers', { ids: [1, 1.5] }, /ids\[1\] must be an id/],
    ['setMovers', { ids: [-1n] }, /ids\[0\] must be an id/],
    ['setMovers', { ids: [2 ** 53] }, /ids\[0\] must be an id/],
    ['setMovers', { objects: Uint32Array.of(2 ** 31) }, /objects\[0\] must be a whole number/],
    ['interest', { hold: -1 }, /hold must be a whole number from 0/],
    ['setDoors', { shut: { names: 'front' } }, /shut.names must be an array/],
    ['visible', { camera: { perspective: {}, allRound: {} } }, /perspective or allRound, not both/],
  ];
  for (const [kind, query, message] of wrong) {
    assert.throws(() => batch[kind](query), { name: 'InvalidError', message });
    await assert.rejects(client[kind](query), sl.InvalidError);
  }
  const ground = batch.ground({ ...upstairs, layers: ~1, above: undefined });
  assert.throws(() => ground.result, /has not been answered/);
  await client.send(batch);
  assert.deepEqual(ground.result.heights, Float32Array.of(3.3));
  await assert.rejects(sl.Client.connect({ address: 'nowhere' }), sl.InvalidError);
  await assert.rejects(sl.Client.connect('sample'), sl.InvalidError);
});

withClient('a batch copies its arrays, and may be sent again', async (client) => {
  const batch = new sl.Batch();
  const points = Float32Array.of(9, 0, 0, 5).subarray(1);
  const good = batch.ground({ points });
  const bad = batch.doors({ doors: { names: ['none'] } });
  points.fill(NaN);
  await assert.rejects(client.send(batch), sl.NotFoundError);
  const sending = client.send(batch, { check: false });
  assert.throws(() => batch.stats(), /pending/);
  await assert.rejects(client.send(batch), /pending/);
  await sending;
  assert.deepEqual(good.result.heights, Float32Array.of(3.3));
  assert.ok(bad.error instanceof sl.NotFoundError);
});

withClient('a reply that came while the program was busy is not late', async (client) => {
  const asked = client.ground(upstairs, { timeoutMs: 1 });
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
  assert.equal((await asked).statuses[0], sl.GroundStatus.Found);
});

withClient('uploads take turns', async (client) => {
  const scene = (z) => ({
    vertices: Array(9000).fill([0, 0, z, 8, 0, z, 0, 8, z]).flat(),
    objects: [{ flags: sl.ObjectFlags.Solid, mesh: { vertexCount: 3, triangleCount: 1 } }],
  });
  const hashes = await Promise.all([
    client.upload('one', scene(1)),
    client.upload('two', scene(2)),
  ]);
  assert.notEqual(hashes[0], hashes[1]);
  await Promise.all([client.unload('one'), client.unload('two')]);
});

test('a daemon that stops reading', async () => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const connecting = sl.Client.connect({ address: `127.0.0.1:${server.address().port}` });
  const [peer] = await once(server, 'connection');
  await once(peer, 'data');
  peer.pause().write(Uint8Array.of(2, 8, 1)); // An empty reply to request 1.
  const client = await connecting;

  const names = [];
  while (names.length < 20 && names.at(-1) !== 'LimitError') {
    const change = client.setMovers({ ids: new BigUint64Array(2 ** 20) }, { timeoutMs: 5 });
    names.push(await change.catch((error) => error.name));
  }
  assert.deepEqual([names[3], names.at(-1)], ['TimedOutError', 'LimitError']);

  const controller = new AbortController();
  const aborted = client.ping({ signal: controller.signal });
  controller.abort('enough');
  await assert.rejects(aborted, (reason) => reason === 'enough');
  await assert.rejects(client.ping({ signal: AbortSignal.abort() }), { name: 'AbortError' });
  const waiting = client.ping({ timeoutMs: Infinity });
  client.close();
  await assert.rejects(waiting, sl.DisconnectedError);
  await assert.rejects(client.ping(), /closed/);
  peer.destroy();
  server.close();
});
