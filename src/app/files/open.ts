import { version } from '../../../package.json';
import { InputError, messageOf } from '../../core/errors.ts';
import { SerialQueue } from '../../core/serial-queue.ts';
import { CHECKPOINT_EXTENSION, isCheckpoint, openCheckpoint } from '../../io/checkpoint.ts';
import { extensionOf } from '../../io/export.ts';
import { MESH_EXTENSIONS } from '../../io/mesh.ts';
import { PARTICLE_EXTENSIONS, readParticles } from '../../io/particles.ts';
import { sidecarName } from '../../io/provenance.ts';
import type { OpenFile } from '../../io/read/mesh/source.ts';
import { hasTableSignature } from '../../io/read/signatures.ts';
import { readSceneWithFiles } from '../../io/scene-file.ts';
import { readStudyFiles } from '../../io/study/files.ts';
import { PICTURE_EXTENSIONS } from '../../io/study/recognise.ts';
import type { Opened } from '../../io/study/documents.ts';
import { withBody } from '../../scene/edit.ts';
import { LIMITS, requireSize } from '../../scene/limits.ts';
import { describeTime } from '../export/job.ts';
import { loadLaboratory } from '../lab/connect.ts';
import type { Router } from '../router.ts';
import type { Session } from '../session.ts';
import { notify } from '../ui/notices.ts';
import { viewOfTable } from './table-view.ts';

/** Files open in the order in which they were dropped, however long each takes to read. */
const opening = new SerialQueue();

const SCENE_EXTENSIONS = ['.json', '.jsonc'];
export const SUPPORTED_EXTENSIONS = [
  ...SCENE_EXTENSIONS,
  CHECKPOINT_EXTENSION,
  ...PARTICLE_EXTENSIONS,
  ...PICTURE_EXTENSIONS,
];

async function openTable(session: Session, router: Router, file: File): Promise<string> {
  const { body, warnings } = await readParticles(file.name, file);
  const scene = withBody(session.scene, body);
  const description = `${body.positions.length.toLocaleString('en')} particles from a table, with the forces and colliders of the previous scene.`;
  const view = viewOfTable(scene.view, body.positions);
  await router.openFromFile({ ...scene, name: file.name.slice(0, 80), description, view });
  const isSection = /^id,time,x,|^\S+NUMPY.*\[\('id', '<u4'\), \('time'/s.test(
    await file.slice(0, 100).text(),
  );
  const hint = `These are a section's crossings, opened as starts. To open the section itself, open ${sidecarName(file.name)}.`;
  return [...warnings, ...(isSection ? [hint] : [])].join('\n');
}

async function openCheckpointFile(session: Session, router: Router, file: File): Promise<string> {
  const checkpoint = await openCheckpoint(file);
  const { scene, release, adapter } = checkpoint;
  let message = '';
  await router.openFromFile(
    { ...scene, view: { ...scene.view, compare: [] } },
    async ({ simulation, backend }) => {
      session.setPaused(true);
      await simulation.restore(checkpoint.clock, checkpoint.states());
      message = `The run is paused at ${describeTime(simulation)}, where it was saved.`;
      if (adapter !== backend.adapter || release !== version)
        message += ` It was saved on ${adapter} with release ${release}, so it will continue closely but not bit for bit.`;
    },
  );
  return message;
}

/** Finds a file that another names among those that were opened with it. A browser gives no folders. */
function finderIn(files: readonly File[]): OpenFile {
  return (path) => {
    const name = path.split('/').at(-1)!;
    const file = files.find((each) => each.name === name);
    if (!file) throw new InputError(`found no file ${JSON.stringify(name)}. Open the files together.`);
    return file;
  };
}

async function openScene(router: Router, file: File, open: OpenFile): Promise<string> {
  requireSize(file.size, LIMITS.sceneFileBytes);
  const { scene, warnings } = await readSceneWithFiles(new Uint8Array(await file.arrayBuffer()), open);
  await router.openFromFile(scene);
  return warnings.join('\n');
}

async function openByType(session: Session, router: Router, file: File, open: OpenFile): Promise<string> {
  const extension = extensionOf(file.name);
  if (extension === CHECKPOINT_EXTENSION || (await isCheckpoint(file)))
    return openCheckpointFile(session, router, file);
  if (PARTICLE_EXTENSIONS.includes(extension) || (await hasTableSignature(file)))
    return openTable(session, router, file);
  if (SCENE_EXTENSIONS.includes(extension)) return openScene(router, file, open);
  throw new InputError(`found an unknown extension; allowed: ${SUPPORTED_EXTENSIONS.join(', ')}`);
}

async function openStudy(session: Session, router: Router, opened: Opened): Promise<string> {
  if (opened.kind === 'scene') {
    await router.openFromFile(opened.scene, undefined, true);
    return 'This is the scene that the file was made from, at its start. A checkpoint would hold the run itself.';
  }
  await (await loadLaboratory(session, router)).open(opened);
  if (opened.result) return '';
  const better =
    opened.kind === 'section'
      ? ''
      : ' Its JSON, or its CSV with the .meta.json, would open with its results.';
  return `The file gave the scene and the settings of a ${opened.kind}. The results shown are this browser's own.${better}`;
}

/** Leaves out the meshes that come with a scene, and the buffers, materials and textures that come with a mesh. */
function mainFiles(files: readonly File[]): readonly File[] {
  const [scenes, meshes] = [SCENE_EXTENSIONS, MESH_EXTENSIONS].map((extensions) =>
    files.filter(({ name }) => extensions.includes(extensionOf(name))),
  ) as [File[], File[]];
  if (meshes.length === 0) return files;
  return scenes.length > 0 ? scenes : meshes;
}

async function openAny(session: Session, router: Router, files: readonly File[]): Promise<string> {
  const main = mainFiles(files);
  const study = await readStudyFiles(main, session.scene);
  if (!study && main.length > 1)
    throw new InputError(
      `found ${files.length} files; allowed: one at a time, or the files of one study, or a scene with its meshes`,
    );
  const file = main[0]!;
  try {
    return await (study
      ? openStudy(session, router, study)
      : openByType(session, router, file, finderIn(files)));
  } catch (error) {
    const message = messageOf(error);
    throw new InputError(message.startsWith(file.name) ? message : `${file.name}: ${message}`);
  }
}

/**
 * Opens a scene, a checkpoint, a table that replaces the scene's bodies, or the files of a study. If one is invalid, the
 * current scene keeps running.
 */
export async function openFiles(session: Session, router: Router, files: readonly File[]): Promise<void> {
  if (files.length === 0) throw new InputError('found no file; allowed: a file, and not a folder or a link');
  notify('file', `Opening ${files[0]!.name}…`);
  try {
    notify('file', await opening.add(() => openAny(session, router, files)));
  } catch (error) {
    notify('file');
    throw error;
  }
}
