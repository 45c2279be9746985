import { quantile } from 'd3-array';
import { vec3d } from 'wgpu-matrix';
import { version } from '../../../package.json';
import { CHECKPOINT_EXTENSION, isCheckpoint, openCheckpoint } from '../../io/checkpoint.ts';
import { extensionOf } from '../../io/export.ts';
import { PARTICLE_EXTENSIONS, readParticles } from '../../io/particles.ts';
import { readScene } from '../../io/scene-file.ts';
import { withBody } from '../../scene/edit.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Vector } from '../../scene/fields.ts';
import { LIMITS, requireSize } from '../../scene/limits.ts';
import type { Camera, View } from '../../scene/view.ts';
import type { Address } from '../address.ts';
import { notify } from '../ui/notices.ts';
import type { Session } from '../session.ts';
import { describeInstant } from './job.ts';

const SCENE_ENDINGS = ['.json', '.jsonc'];
export const OPENED_ENDINGS = [...SCENE_ENDINGS, CHECKPOINT_EXTENSION, ...PARTICLE_EXTENSIONS];
/** Enough rows to tell where a table's particles are. */
const FRAMING_SAMPLE = 2000;
/** In radii of what is framed. */
const FRAMING_DISTANCE = 3.5;

/** The same camera, unless most of the particles would be out of its sight or in one spot. */
function framing(camera: Camera, positions: readonly Vector[]): Camera {
  const sample = positions.filter((_, at) => at % Math.ceil(positions.length / FRAMING_SAMPLE) === 0);
  const reach = (from: Vector): number =>
    FRAMING_DISTANCE * (quantile(sample, 0.9, (to) => vec3d.distance(from, to)) ?? 0);
  const target = [0, 1, 2].map((axis) => quantile(sample, 0.5, (position) => position[axis]) ?? 0) as Vector;
  const distance = reach(target) || camera.distance;
  const isSeen = reach(camera.target) < 2 * camera.distance && distance > camera.distance / 20;
  return isSeen ? camera : { ...camera, target, distance };
}

/** Leaves out what only made sense with the bodies before: a gun to aim, exits and links. */
function viewOfTable(view: View, positions: readonly Vector[]): View {
  const colorBy = view.colorBy === 'exit' || view.colorBy === 'strain' ? 'energy' : view.colorBy;
  return { ...view, colorBy, click: 'nothing', camera: framing(view.camera, positions) };
}

async function openTable(session: Session, address: Address, file: File): Promise<string> {
  const { body, warnings } = await readParticles(file.name, file);
  const scene = withBody(session.scene, body);
  const description = `${body.positions.length.toLocaleString('en')} particles from a table, under the forces and colliders of the scene before.`;
  const view = viewOfTable(scene.view, body.positions);
  await address.adopt({ ...scene, name: file.name.slice(0, 80), description, view });
  return warnings.join('\n');
}

async function openSaved(session: Session, address: Address, file: File): Promise<string> {
  const checkpoint = await openCheckpoint(file);
  const { scene, release, adapter } = checkpoint;
  let words = '';
  await address.adopt({ ...scene, view: { ...scene.view, compare: [] } }, async ({ simulation, backend }) => {
    session.setPaused(true);
    await simulation.restore(checkpoint.clock, checkpoint.states());
    words = `The run is paused at ${describeInstant(simulation)}, where it was saved.`;
    if (adapter !== backend.adapter || release !== version)
      words += ` That was on ${adapter} with release ${release}, so it will go on alike but not bit for bit.`;
  });
  return words;
}

async function openScene(address: Address, file: File): Promise<string> {
  requireSize(file.size, LIMITS.sceneFileBytes);
  await address.adopt(readScene(new Uint8Array(await file.arrayBuffer())));
  return '';
}

async function openAny(session: Session, address: Address, file: File): Promise<string> {
  const ending = extensionOf(file.name);
  if (ending === CHECKPOINT_EXTENSION || (await isCheckpoint(file))) return openSaved(session, address, file);
  if (SCENE_ENDINGS.includes(ending)) return openScene(address, file);
  if (PARTICLE_EXTENSIONS.includes(ending)) return openTable(session, address, file);
  throw new InputError(`found an unknown extension; allowed: ${OPENED_ENDINGS.join(', ')}`);
}

/** A scene, a checkpoint, or a table in place of the scene's bodies. If it is refused, the running scene goes on. */
export async function openFiles(session: Session, address: Address, files: readonly File[]): Promise<void> {
  const [file] = files;
  if (!file || files.length > 1) throw new InputError(`found ${files.length} files; allowed: one at a time`);
  notify('file', `Opening ${file.name}…`);
  try {
    notify('file', await openAny(session, address, file));
  } catch (error) {
    notify('file');
    const message = messageOf(error);
    throw new InputError(message.startsWith(file.name) ? message : `${file.name}: ${message}`);
  }
}
