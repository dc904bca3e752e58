// A whole Sightline client for Node, from the schema alone.
// Run `npm install` here, and then `node client.js [PATH/sightline.proto]`.
import net from 'node:net';
import { fileURLToPath } from 'node:url';
import protobuf from 'protobufjs';

const schema = await protobuf.load(
  process.argv[2] ?? fileURLToPath(new URL('../../proto/sightline.proto', import.meta.url)),
);
const Request = schema.lookupType('sightline.v1.Request');
const Reply = schema.lookupType('sightline.v1.Reply');
const SightStatus = schema.lookupEnum('sightline.v1.SightStatus');

/** Gives the next reply and the bytes after it, or nothing until its whole frame has come. */
function takeReply(bytes) {
  const prefixEnd = bytes.findIndex((byte) => byte < 0x80) + 1;
  const end = prefixEnd && prefixEnd + protobuf.Reader.create(bytes).uint32();
  if (!end || end > bytes.length) return null;
  return [Reply.decode(bytes.subarray(prefixEnd, end)), bytes.subarray(end)];
}

function connect(address) {
  const { hostname, port } = new URL(`tcp://${address}`);
  const socket = net.connect({ host: hostname.replace(/[[\]]/g, ''), port, noDelay: true });
  const waiting = []; // Replies keep the order of the requests.
  let received = Buffer.alloc(0);
  let failure = new Error('the connection has ended');
  socket.on('data', (chunk) => {
    received = Buffer.concat([received, chunk]);
    for (let taken; (taken = takeReply(received)); received = taken[1]) {
      waiting.shift()?.resolve(taken[0]);
    }
  });
  socket.on('error', (error) => (failure = error));
  socket.on('close', () => waiting.splice(0).forEach(({ reject }) => reject(failure)));

  async function call(request) {
    if (socket.destroyed) throw failure;
    socket.write(Request.encodeDelimited(Request.fromObject(request)).finish());
    const reply = await new Promise((resolve, reject) => waiting.push({ resolve, reject }));
    const error = reply.error ?? reply.results.find((result) => result.error)?.error;
    if (error) throw new Error(error.message);
    return reply.results.map((result) => result[result.kind]);
  }
  return { call, close: () => socket.end() };
}

const client = connect(process.env.SIGHTLINE_SERVER ?? '127.0.0.1:7370');
try {
  await client.call({ token: process.env.SIGHTLINE_TOKEN });
  const eye = [0, -12, 1.7];
  const line = { origins: eye, targets: [0, 2, 1.7] };
  const [world, ground, open, shut, visible] = await client.call({
    world: 'sample',
    operations: [
      { describe: {} },
      { ground: { points: [0, 0, 5] } },
      { sight: line },
      { sight: { ...line, shut: { names: ['front'] } } },
      { visible: { camera: { perspective: { eye, forward: [0, 1, 0] } } } },
    ],
  });
  console.log('ground:', ground.heights[0].toFixed(2));
  console.log('door open:', SightStatus.valuesById[open.statuses[0]]);
  console.log('door shut:', SightStatus.valuesById[shut.statuses[0]]);
  console.log('visible:', visible.objects.map((index) => world.objects.names[index]).join(', '));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  client.close();
}
