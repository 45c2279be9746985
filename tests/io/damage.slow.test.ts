// Whatever is done to a file, its reader gives a result or an InputError, which is shown without a stack trace.
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { openCheckpoint } from '../../src/io/checkpoint.ts';
import { exportFiles } from '../../src/io/export.ts';
import { mapCsv, mapJson } from '../../src/io/map-file.ts';
import { provenanceOf } from '../../src/io/provenance.ts';
import { resultSourceOf } from '../../src/io/result-header.ts';
import { readScene, sceneText } from '../../src/io/scene-file.ts';
import { mergeShards, readShard } from '../../src/io/shards.ts';
import { decodeShareCode, encodeShareCode } from '../../src/io/share-link.ts';
import { sweepCsv, sweepDocument } from '../../src/io/sweep-file.ts';
import { stateTable } from '../../src/io/write/state.ts';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { runMap } from '../../src/lab/map/map.ts';
import { planMap } from '../../src/lab/map/plan.ts';
import { UNSHARDED } from '../../src/lab/shard.ts';
import { planSweep } from '../../src/lab/sweep/sweep.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { replaced, withCount, withSettings } from '../../src/scene/edit.ts';
import { readBlocks } from '../../src/simulation/blocks.ts';
import { anyScene } from '../support/any-scene.ts';
import { checkpointOf } from '../support/checkpoints.ts';
import { readParticles } from '../support/tables.ts';

const { SEED = 1, RUNS = 1 } = process.env;
const OPTIONS = { seed: Number(SEED), numRuns: 200 * Number(RUNS) };
/** V8's messages for a fault in the code, as opposed to the input. */
const INTERNAL_ERROR = /Cannot read prop|is not (a function|iterable)|Invalid (\w+ )*length|call stack/;

const scene = withCount(withSettings(builtInScene('edge-jumps'), ['duration=0.1']), 8);
const simulation = await cpuBackend.create(scene);
const origin = resultSourceOf(cpuBackend, UNSHARDED);

const place = fc.noBias(fc.nat());
const junk = fc.oneof(
  fc.uint8Array({ maxLength: 4 }),
  fc.constantFrom(...'"\n,;.-[]{}9e\0'.split(''), '9999999999').map((text) => Buffer.from(text)),
);

/** The bytes cut short, or with a few runs of them overwritten, added or removed. */
function damaged(bytes: Buffer) {
  const edit = fc.tuple(place, junk, fc.option(fc.nat(20), { freq: 2 }));
  const edited = fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) =>
    edits.reduce((all, [anywhere, added, removed]) => {
      const at = anywhere % all.length;
      return Buffer.concat([all.subarray(0, at), added, all.subarray(at + (removed ?? added.length))]);
    }, bytes),
  );
  const cut = place.map((length) => bytes.subarray(0, length % bytes.length));
  return fc.oneof(edited, edited, cut).filter((other) => !other.equals(bytes));
}

function pathsIn(value, path = []) {
  const children = typeof value === 'object' && value ? Object.entries(value) : [];
  return [path, ...children.flatMap(([key, child]) => pathsIn(child, [...path, key]))];
}

/** Valid JSON with one value replaced by an arbitrary one. */
function withWrongValue(document) {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(undefined, -1, 0, 1e9, 1e300));
  return fc
    .tuple(fc.noBias(fc.constantFrom(...pathsIn(document).slice(1))), value)
    .map(([path, other]) => Buffer.from(JSON.stringify(replaced(document, path, other))));
}

/** Returns the fraction of the inputs that were refused. */
async function refusals(inputs, read): Promise<number> {
  let refused = 0;
  const check = async (input) => {
    try {
      await read(input);
    } catch (error) {
      if (!(error instanceof InputError) || INTERNAL_ERROR.test(error.message)) throw error;
      refused++;
    }
  };
  await fc.assert(fc.asyncProperty(inputs, check), OPTIONS);
  return refused / OPTIONS.numRuns;
}

test('a damaged scene is read or refused with a message, from a file or in a link', async () => {
  const files = fc
    .sample(anyScene(), { ...OPTIONS, numRuns: 10 })
    .flatMap((each) => [damaged(Buffer.from(sceneText(each))), withWrongValue(each)]);
  expect(await refusals(fc.oneof(...files), readScene)).toBeGreaterThan(0.5);
  const inLink = (bytes) => decodeShareCode(`v1.${deflateSync(bytes).toString('base64url')}`);
  expect(await refusals(fc.oneof(...files), inLink)).toBeGreaterThan(0.5);
});

test('a damaged link is refused, or still gives its own scene', async () => {
  const read = async (bytes) => expect(await decodeShareCode(bytes.toString('latin1'))).toEqual(scene);
  expect(await refusals(damaged(Buffer.from(await encodeShareCode(scene))), read)).toBeGreaterThan(0.9);
});

test('a damaged checkpoint is always refused', async () => {
  const bytes = Buffer.from(await (await checkpointOf(simulation, cpuBackend)).arrayBuffer());
  expect(await refusals(damaged(bytes), (other) => openCheckpoint(new Blob([other])))).toBe(1);
});

test.each(['t.csv', 't.npy', 't.parquet'])('a damaged %s is read as numbers or refused', async (name) => {
  const table = stateTable({ scene, count: simulation.count, blocks: () => readBlocks(simulation) });
  const chunks = [];
  for await (const chunk of exportFiles(name, table, await provenanceOf(origin, scene))[0].chunks)
    chunks.push(Buffer.from(chunk as string));
  const read = async (bytes) => {
    const { positions, velocities = [] } = (await readParticles(name, new Blob([bytes]))).body;
    expect([...positions, ...velocities].flat().filter((value) => !Number.isFinite(value))).toEqual([]);
  };
  expect(await refusals(damaged(Buffer.concat(chunks)), read)).toBeGreaterThan(0.4);
});

test.each([
  `# %ECSV 1.0\n# ---\n# datatype:\n# - {name: pos, unit: km, subtype: 'float64[3]'}\n# - {name: m, unit: g}\npos m\n[1,2,3] 4\n`,
  'Output units : AU-D\nJDTDB\n X Y Z\n$$SOE\n1.5 = A.D.\n X = 1 Y = 2 Z = 3\n2.5 = A.D.\n 4 5 6\n$$EOE\n',
])('a damaged table with declared units is read or refused (%#)', async (text) => {
  const read = (bytes) => readParticles('t.txt', new Blob([bytes]));
  await read(text);
  expect(await refusals(damaged(Buffer.from(text)), read)).toBeGreaterThan(0.4);
});

test('a damaged shard is merged or refused', async () => {
  const rows = [{ value: 100, statistics: await runEnsemble(cpuBackend, scene) }];
  const sweep = { ...origin, plan: planSweep(scene, 'forces.mobius.gm', [100]), rows };
  const [x, y] = ['azimuthDeg', 'headingDeg'].map((path) => ({ path, from: 0, to: 9 }));
  const plan = planMap(scene, x, y, 3);
  const map = { ...origin, plan, outcomes: await runMap(cpuBackend, plan, {}) };
  const documents = [JSON.stringify(sweepDocument(sweep)), [...mapJson(map)].join('')];
  const texts = [...documents, sweepCsv(sweep), [...mapCsv(map)].join('')];
  const files = fc.oneof(
    ...texts.map((text) => damaged(Buffer.from(text))),
    ...documents.map((text) => withWrongValue(JSON.parse(text))),
  );
  expect(await refusals(files, (bytes) => mergeShards([readShard('shard', bytes)]))).toBeGreaterThan(0.5);
});
