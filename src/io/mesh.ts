import { InputError, messageOf } from '../core/errors.ts';
import { LIMITS, requireSize } from '../scene/limits.ts';
import { MESH_UNITS, type MeshUnit } from '../scene/mesh/fields.ts';
import { extensionOf } from './export.ts';
import type { OpenFile, SourceMesh } from './read/mesh/source.ts';
import { boundsOf, weld, type MeshLists } from './read/mesh/weld.ts';

type Reader = (bytes: Uint8Array<ArrayBuffer>, open: OpenFile) => Promise<SourceMesh>;

const readGltf: Reader = async (bytes, open) => (await import('./read/mesh/gltf.ts')).readGltf(bytes, open);

/** The reader for each extension, which loads its parser on demand. */
const READERS: Record<string, Reader> = {
  '.obj': async (bytes) => (await import('./read/mesh/obj.ts')).readObj(bytes),
  '.gltf': readGltf,
  '.glb': readGltf,
};

export const MESH_EXTENSIONS = Object.keys(READERS);

/** The fields that a file gives to a mesh body or collider. */
export interface ImportedMesh extends MeshLists {
  unit: MeshUnit;
  up: 'y';
}

function describeAssumedUnit({ vertices }: MeshLists): string {
  const [low, high] = boundsOf(vertices);
  const [x, y, z] = high.map((end, axis) => Number((end - low[axis]!).toPrecision(3)));
  return `states no unit, so it is taken in metres: ${x} by ${z} m, and ${y} m high along its Y. Set the mesh's unit (${Object.keys(MESH_UNITS).join(', ')}), and its up axis if that is z`;
}

/**
 * Reads and welds a mesh, in the format of the name's extension. `open` finds the buffers that a glTF keeps in other
 * files, relative to it. A file that states no unit gets a warning, unless the caller `knowsUnit`.
 */
export async function readMeshFile(
  name: string,
  file: Blob,
  open: OpenFile,
  knowsUnit = false,
): Promise<{ mesh: ImportedMesh; warnings: string[] }> {
  try {
    const read = READERS[extensionOf(name)];
    if (!read) throw new InputError(`found an unknown extension; allowed: ${MESH_EXTENSIONS.join(', ')}`);
    requireSize(file.size, LIMITS.meshFileBytes);
    const source = await read(new Uint8Array(await file.arrayBuffer()), open);
    const { lists, warnings } = weld(source);
    if (!source.unit && !knowsUnit) warnings.push(describeAssumedUnit(lists));
    return {
      mesh: { ...lists, unit: source.unit ?? 'm', up: 'y' },
      warnings: [...source.warnings, ...warnings].map((warning) => `${name}: ${warning}`),
    };
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}`);
  }
}

/** A scene's body or collider with its `file` replaced by that mesh. The entry's own `unit`, `up` and `groups` prevail. */
export async function withMeshRead(
  { file, ...given }: { file: string },
  open: OpenFile,
): Promise<{ entry: object; warnings: string[] }> {
  const listed = ['vertices', 'faces', 'uvs', 'uvFaces'].find((key) => key in given);
  if (listed) throw new InputError(`found both a file and ${listed}; allowed: one of them`);
  const path = file.replaceAll('\\', '/');
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const { mesh, warnings } = await readMeshFile(
    file,
    await open(path),
    (buffer) => open(folder + buffer),
    'unit' in given,
  );
  return { entry: { ...given, ...mesh, ...given }, warnings };
}
