import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { openCheckpoint } from '../../src/io/checkpoint.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { checkpointOf } from '../support/checkpoints.ts';
import { intercept } from '../support/spies.ts';

async function bytesOf(...bodies) {
  const simulation = await cpuBackend.create(parseScene({ version: 1, bodies }));
  return Buffer.from(await (await checkpointOf(simulation, cpuBackend)).arrayBuffer());
}
const open = (...parts) => openCheckpoint(new Blob(parts));
const refusal = (message) => ({ name: 'InputError', message: expect.stringMatching(message) });
const sha256 = (bytes) => createHash('sha256').update(bytes).digest();

/** The checksum as the manual describes it. */
function sealed(contents: Buffer) {
  contents.writeBigUInt64LE(BigInt(contents.length + 32), 16);
  const digests = [];
  for (let start = 0; start < contents.length; start += 2 ** 20)
    digests.push(sha256(contents.subarray(start, start + 2 ** 20)));
  return Buffer.concat([contents, sha256(Buffer.concat(digests))]);
}

const small = await bytesOf({ type: 'points', positions: [[1, 2, 3]] }, { type: 'cloud', count: 1 });
const listed = {
  type: 'points',
  positions: Array.from({ length: 66_000 }, (_, index) => [index / 7, -0, 1e-300]),
  mass: Array.from({ length: 66_000 }, (_, index) => index + 0.1),
};
const large = await bytesOf(listed);

test('long lists come back exactly, from outside the header', async () => {
  const [{ positions, mass, velocities }] = (await open(large)).scene.bodies;
  expect([positions, mass, velocities]).toEqual([listed.positions, listed.mass, undefined]);
  expect(large.readUInt32LE(12)).toBeLessThan(2000);
  expect(sealed(Buffer.from(large.subarray(0, -32))).equals(large)).toBe(true);
});

test('a file that is cut or altered in any part, is refused', async () => {
  for (const [at, byte] of small.entries()) {
    // Every 50th byte is enough to cover the header's JSON.
    if (at > 32 && at < 24 + small.readUInt32LE(12) && at % 50 > 0) continue;
    await expect(open(small.subarray(0, at))).rejects.toMatchObject(
      refusal(at < 8 ? /allowed: a Halftwist/ : /cut short/),
    );
    const altered = small.with(at, byte ^ (1 << (at % 8)));
    await expect(open(altered)).rejects.toMatchObject(refusal(at < 8 ? /another kind/ : /damaged/));
  }
  await expect(open(small, '\n')).rejects.toMatchObject(refusal(/too long/));
  await expect(open(small.with(8, 2))).rejects.toMatchObject(refusal(/format 2.*newer Halftwist/));
});

test('damage in a large file is found a MiB at a time', async () => {
  const sizes = [];
  intercept(Blob.prototype, 'slice', (slice, start, end) => sizes.push(end - start) && slice(start, end));
  await expect(open(large.with(-40, 1))).rejects.toMatchObject(refusal(/checksum/));
  expect([large.length > 2 ** 23, Math.max(...sizes)]).toEqual([true, 2 ** 20]);
});

test.each([
  ['"count":1,', '"count":999999999,', /particle data does not match its scene/],
  ['"rows":1', '"rows":999999999999', /lists do not match its scene/],
  ['"body":0', '"body":7', /lists do not match its scene/],
  ['"epochStep":0', '"epochStep":9', /header cannot be read/],
  ['{', '[', /header cannot be read/],
  ['"dt":0.004', '"dt":0', /dt: found 0/],
])('a header with %s as %s is refused, though its checksum is right', async (old, edited, message) => {
  const end = 24 + small.readUInt32LE(12);
  const header = Buffer.from(small.toString('utf8', 24, end).replace(old, edited));
  const contents = Buffer.concat([small.subarray(0, 24), header, small.subarray(end, -32)]);
  contents.writeUInt32LE(header.length, 12);
  await expect(open(sealed(contents))).rejects.toMatchObject(refusal(message));
});
