// Checkpoint format 1: a prelude, a JSON header, the scene's lists, the particles' state and a checksum.
import * as z from 'zod';
import { version as release } from '../../package.json';
import { InputError } from '../core/errors.ts';
import { bodySize } from '../scene/bodies/index.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend, SimulationOptions } from '../simulation/backend.ts';
import { MAX_STEPS, type ClockState } from '../simulation/clock.ts';
import type { Precision } from '../simulation/columns.ts';
import { bytesPerParticle, savedRanges, savedStateView, type SavedState } from '../simulation/saved-state.ts';
import type { Simulation } from '../simulation/simulation.ts';
import { listBytes, listChunks, listSchema, readList, withoutLists } from './checkpoint-lists.ts';
import { readBytes, Checksum, CHECKSUM_BYTES } from './checksum.ts';

export const CHECKPOINT_EXTENSION = '.checkpoint';

const MAGIC = new TextEncoder().encode('HALFTWST');
const VERSION = 1;
/** The offsets, after the magic, of two u32 and a u64, all little-endian. */
const PRELUDE = { version: 8, headerBytes: 12, fileBytes: 16, end: 24 };

const stepCount = z.int().min(0).max(MAX_STEPS);
const headerSchema = z.object({
  release: z.string(),
  backend: z.string(),
  adapter: z.string(),
  precision: z.literal([32, 64]),
  clock: z
    .object({ steps: stepCount, epochStep: stepCount, epochTime: z.number().min(0) })
    .refine(({ steps, epochStep }) => epochStep <= steps),
  scene: z.looseObject({ bodies: z.array(z.looseObject({})) }),
  lists: z.array(listSchema),
});

/** A file that has been checked whole. It must stay readable until the run has been resumed. */
export interface Checkpoint {
  scene: Scene;
  steps: number;
  /** What saved it. Only the same release on the same adapter goes on bit for bit. */
  release: string;
  backend: string;
  adapter: string;
  clock: ClockState;
  states(): AsyncGenerator<SavedState>;
}

function stateBytes(scene: Scene, precision: Precision): number {
  return scene.bodies.reduce(
    (sum, body) => sum + bodySize(body) * bytesPerParticle(scene, body, precision),
    0,
  );
}

function bytesOfLists(lists: z.output<typeof listSchema>[]): number {
  return lists.reduce((bytes, list) => bytes + listBytes(list), 0);
}

async function* contentChunks(
  simulation: Simulation,
  { kind, adapter }: Pick<Backend, 'kind' | 'adapter'>,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const { scene, revision } = simulation;
  const { steps, epochStep, epochTime } = simulation.clock;
  const precision = kind === 'gpu' ? 32 : 64;
  const clock = { steps, epochStep, epochTime };
  const described = { release, backend: kind, adapter, precision, clock, ...withoutLists(scene) };
  const header = new TextEncoder().encode(JSON.stringify(described));
  const fileBytes =
    PRELUDE.end +
    header.length +
    bytesOfLists(described.lists) +
    stateBytes(scene, precision) +
    CHECKSUM_BYTES;

  const prelude = new Uint8Array(PRELUDE.end);
  const view = new DataView(prelude.buffer);
  prelude.set(MAGIC);
  view.setUint32(PRELUDE.version, VERSION, true);
  view.setUint32(PRELUDE.headerBytes, header.length, true);
  view.setBigUint64(PRELUDE.fileBytes, BigInt(fileBytes), true);
  yield* [prelude, header];
  for (const list of described.lists) yield* listChunks(scene, list);
  for (const range of savedRanges(scene.bodies)) {
    const body = scene.bodies[range.bodyIndex]!;
    const bytes = new Uint8Array(range.count * bytesPerParticle(scene, body, precision));
    await simulation.save(savedStateView(bytes.buffer, range, scene, precision));
    if (simulation.revision !== revision)
      throw new Error('The simulation moved on while it was being saved.');
    yield bytes;
  }
}

/** The simulation must rest from the first chunk to the last, or else this throws. */
export async function* checkpointChunks(
  simulation: Simulation,
  backend: Pick<Backend, 'kind' | 'adapter'>,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const checksum = new Checksum();
  for await (const chunk of contentChunks(simulation, backend)) {
    await checksum.add(chunk);
    yield chunk;
  }
  yield await checksum.finish();
}

function startsWith(bytes: Uint8Array, start: Uint8Array): boolean {
  return start.every((byte, at) => bytes[at] === byte);
}

/** Tells by the first bytes, whatever the file is called. */
export async function isCheckpoint(file: Blob): Promise<boolean> {
  return startsWith(await readBytes(file, 0, MAGIC.length), MAGIC);
}

function damaged(sign: string): InputError {
  return new InputError(`found a damaged checkpoint: ${sign}`);
}

/** Reads the file through, a piece at a time, and returns the length of its header. */
async function verifyIntegrity(file: Blob): Promise<number> {
  if (!(await isCheckpoint(file)))
    throw new InputError(
      `found ${file.size === 0 ? 'an empty' : 'another kind of'} file; allowed: a Halftwist checkpoint`,
    );
  if (file.size < PRELUDE.end + CHECKSUM_BYTES) throw damaged(`it was cut short at ${file.size} bytes`);
  const view = new DataView((await readBytes(file, 0, PRELUDE.end)).buffer);
  const version = view.getUint32(PRELUDE.version, true);
  if (version !== VERSION)
    throw new InputError(
      `found a checkpoint of format ${version}, damaged or from a newer Halftwist; allowed: format ${VERSION}`,
    );
  const expected = view.getBigUint64(PRELUDE.fileBytes, true);
  if (BigInt(file.size) !== expected)
    throw damaged(
      `it ${file.size < expected ? 'was cut short' : 'runs on'}, with ${file.size} bytes for ${expected}`,
    );
  const end = file.size - CHECKSUM_BYTES;
  if (!startsWith(await readBytes(file, end, CHECKSUM_BYTES), await Checksum.of(file, end)))
    throw damaged('its checksum does not match');
  return view.getUint32(PRELUDE.headerBytes, true);
}

async function readHeader(file: Blob, length: number): Promise<z.output<typeof headerSchema>> {
  try {
    return headerSchema.parse(JSON.parse(await file.slice(PRELUDE.end, PRELUDE.end + length).text()));
  } catch {
    throw damaged('its header cannot be read');
  }
}

/** Throws an InputError for a file that is not a whole checkpoint, before anything large is allocated. */
export async function openCheckpoint(file: Blob): Promise<Checkpoint> {
  const headerBytes = await verifyIntegrity(file);
  const { scene: document, lists, precision, ...header } = await readHeader(file, headerBytes);
  let start = PRELUDE.end + headerBytes;
  const forStates = file.size - CHECKSUM_BYTES - start - bytesOfLists(lists);
  if (forStates < 0 || lists.some(({ body }) => body >= document.bodies.length))
    throw damaged('its lists are not those of its scene');
  for (const list of lists) {
    document.bodies[list.body]![list.field] = await readList(file, start, list);
    start += listBytes(list);
  }
  const scene = parseScene(document);
  if (stateBytes(scene, precision) !== forStates) throw damaged('its particles are not those of its scene');

  async function* states(): AsyncGenerator<SavedState> {
    let offset = start;
    for (const range of savedRanges(scene.bodies)) {
      const body = scene.bodies[range.bodyIndex]!;
      const bytes = await readBytes(file, offset, range.count * bytesPerParticle(scene, body, precision));
      offset += bytes.length;
      yield savedStateView(bytes.buffer, range, scene, precision);
    }
  }
  return { ...header, scene, steps: header.clock.steps, states };
}

/** Either backend takes either's checkpoint. The GPU rounds the CPU's to f32. */
export async function resumeSimulation(
  backend: Backend,
  checkpoint: Checkpoint,
  options?: SimulationOptions,
): Promise<Simulation> {
  const simulation = await backend.create(checkpoint.scene, options);
  try {
    await simulation.restore(checkpoint.clock, checkpoint.states());
    return simulation;
  } catch (error) {
    simulation.dispose();
    throw error;
  }
}
