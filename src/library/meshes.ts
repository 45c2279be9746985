import { InputError } from '../core/errors.ts';
import { requireKeys, toBlob } from './arguments.ts';
import { extensionFor } from './tables.ts';
import type { FileData, Options } from './types.ts';
import { WarningReporter } from './warning-reporter.ts';
import type { ImportedMesh } from '../scene/mesh/fields.ts';

/**
 * Reads and welds a mesh, as fields to spread into a body or a collider of the type `mesh`. `format` is obj, gltf or glb,
 * or a file name that ends in one of those. `buffers` holds the files that a glTF names, by their paths in it.
 */
export async function readMesh(
  data: FileData,
  format: string,
  options: Pick<Options, 'onWarning'> & { buffers?: Record<string, FileData> } = {},
): Promise<ImportedMesh> {
  requireKeys('options', options, ['buffers', 'onWarning']);
  const reporter = new WarningReporter(options);
  const file = toBlob('data', data);
  const { readMeshFile, MESH_EXTENSIONS } = await import('../io/mesh.ts');
  const extension = extensionFor(format, MESH_EXTENSIONS);
  const { mesh, warnings } = await readMeshFile(
    format.lastIndexOf('.') > 0 ? format : `mesh${extension}`,
    file,
    (path) => {
      const buffer = options.buffers?.[path];
      if (!buffer) throw new InputError(`found no ${JSON.stringify(path)} in options.buffers`);
      return toBlob(`options.buffers.${path}`, buffer);
    },
  );
  reporter.note('mesh', ...warnings);
  return mesh;
}
