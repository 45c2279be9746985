// The edits that the panel, the keys and the handles make to the selected object.
import { InputError } from '../../core/errors.ts';
import { axesOf } from '../../render/camera.ts';
import { withSettings } from '../../scene/edit.ts';
import { withEntry, withoutEntry } from '../../scene/entries.ts';
import type { Vector } from '../../scene/fields.ts';
import { valueAt, type Path } from '../../scene/json-schema.ts';
import { parseScene } from '../../scene/parse.ts';
import { placementOf, translated } from '../../scene/placement.ts';
import type { ListEntry, Scene } from '../../scene/schema.ts';
import type { Session } from '../session.ts';
import { notify } from '../ui/notices.ts';
import { meshPreset } from './presets/colliders.ts';
import { forcePreset } from './presets/forces.ts';
import { withPreset } from './presets/insert.ts';
import type { Preset } from './presets/preset.ts';
import { halfWidthOf, snapped } from './site.ts';

/** A new cloud has this fraction of the particles that the adapter runs smoothly, and no more than the second number. */
const [NEW_FRACTION, MAX_NEW_COUNT] = [0.25, 200_000];
/** A copy stands this far to the right of its original, in half widths of the picture. */
const COPY_OFFSET = 0.2;

function lastOf(scene: Scene, list: Path): Path {
  return [...list, (valueAt(scene, list) as unknown[]).length - 1];
}

/** The selection, unless it is a force, which cannot be copied, named or hidden. */
export function selectedEntry({ selection }: Session): Path | undefined {
  return typeof selection?.at(-1) === 'number' ? selection : undefined;
}

export async function addPreset(session: Session, label: string, preset: Preset): Promise<void> {
  const count = Math.min(Math.round(NEW_FRACTION * session.engine.interactiveCount), MAX_NEW_COUNT);
  await session.edit((scene) => withPreset(scene, label, preset, count), {
    selects: (scene) => lastOf(scene, preset.list),
  });
}

/** Adds a collider from a mesh's file, which may come with its buffers. */
export async function addMeshCollider(session: Session, files: readonly File[]): Promise<void> {
  const { MESH_EXTENSIONS, readMeshFile } = await import('../../io/mesh.ts');
  const isMesh = ({ name }: File): boolean =>
    MESH_EXTENSIONS.some((extension) => name.toLowerCase().endsWith(extension));
  const file = files.find(isMesh) ?? files[0]!;
  const { mesh, warnings } = await readMeshFile(file.name, file, (path) => {
    const named = files.find(({ name }) => name === path.split('/').at(-1));
    if (!named) throw new InputError(`found no file ${JSON.stringify(path)}. Choose the files together.`);
    return named;
  });
  const label = /^[^.=]*[^\d.=][^.=]*/.exec(file.name)?.[0].slice(0, 80) ?? 'mesh';
  await addPreset(session, label, meshPreset(mesh));
  notify('file', warnings.join('\n'));
}

export function addForce(session: Session, name: string): Promise<void> {
  return session.edit(
    (scene) => withSettings(scene, [`forces.${name}=${JSON.stringify(forcePreset(scene, name))}`]),
    {
      selects: () => ['forces', name],
    },
  );
}

export function duplicateSelected(session: Session): Promise<void> {
  let list: Path | undefined;
  return session.edit(
    (scene) => {
      const path = selectedEntry(session);
      if (!path) return scene;
      list = path.slice(0, -1);
      const { camera } = scene.view;
      const size = halfWidthOf(camera);
      const offset = axesOf(camera).right.map((value) => snapped(COPY_OFFSET * size * value, size)) as Vector;
      return withEntry(scene, list, valueAt(parseScene(translated(scene, path, offset)), path) as ListEntry);
    },
    { selects: (scene) => list && lastOf(scene, list) },
  );
}

export function removeSelected(session: Session): Promise<void> {
  // The selection is read when the edit's turn comes, so that a second press cannot remove the next object too.
  return session.edit((scene) => (selectedEntry(session) ? withoutEntry(scene, session.selection!) : scene), {
    selects: () => undefined,
  });
}

export function lookAtSelected(session: Session): Promise<void> {
  const placement = session.selection && placementOf(session.scene, session.selection);
  return session.moveCamera((camera) => ({ ...camera, target: placement?.centre ?? camera.target }));
}
