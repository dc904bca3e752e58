// The benchmark's row `typescript`. tests/bench/clients.c describes the arguments.
import { readFileSync } from 'node:fs';

import { Client, SightStatus } from 'sightline-client';

const [address, path] = process.argv.slice(2);
const ends = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
const query = {
  origins: ends.subarray(0, ends.length / 2),
  targets: ends.subarray(ends.length / 2),
};
const client = await Client.connect({ address });
for await (const turns of process.stdin) {
  for (let turn = 0; turn < turns.length; turn++) {
    const { statuses } = await client.sight(query);
    let clear = 0;
    for (let i = 0; i < statuses.length; i++) clear += Number(statuses[i] === SightStatus.Clear);
    console.log(String(clear));
  }
}
client.close();
