// The TypeScript client, driven as drivers.py describes.
import { createInterface } from 'node:readline';

import { Batch, Client, Runs, SightlineError } from 'sightline-client';

let client;
const sent = [];

function fromJson(_, value) {
  return value?.id64 ? BigInt(value.id64) : value;
}

function toJson(_, value) {
  if (value instanceof Runs || ArrayBuffer.isView(value)) return [...value];
  const isAwkward = typeof value === 'bigint' || (typeof value === 'number' && !isFinite(value));
  return isAwkward ? String(value) : value;
}

const commands = {
  async connect({ address, token, reconnect_ms: reconnectMs, reply_bytes: maxReplyBytes }) {
    client?.close();
    client = await Client.connect({ address, token, reconnectMs, maxReplyBytes });
  },
  send({ batch: slot, world, instance, operations, timeout_ms: timeoutMs }) {
    const batch = new Batch();
    const pending = operations.map(({ kind, query }) => batch[kind](query));
    const outcome = client.on({ world, instance }).send(batch, { timeoutMs, check: false });
    outcome.catch(() => {}); // Waiting reports it.
    sent[slot] = { batch, pending, outcome };
  },
  async wait({ batch }) {
    await sent[batch].outcome;
    return { hash: sent[batch].batch.worldHash };
  },
  read: ({ batch, index }) => ({ result: sent[batch].pending[index].result }),
  upload: async ({ world, scene }) => ({ hash: await client.upload(world, scene) }),
  unload: ({ world }) => client.unload(world),
};

for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line, fromJson);
  let answer;
  try {
    answer = (await commands[command.do](command)) ?? {};
  } catch (error) {
    if (!(error instanceof SightlineError)) throw error;
    answer = { error: error.name.replace(/Error$/, ''), message: error.message };
  }
  console.log(JSON.stringify(answer, toJson));
}
client?.close();
