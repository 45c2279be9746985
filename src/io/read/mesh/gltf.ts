// glTF 2.0 and GLB: the triangles of the default scene, with each node's transform applied.
import {
  Logger,
  PlatformIO,
  Primitive,
  type Document,
  type GLTF,
  type JSONDocument,
  type Node,
} from '@gltf-transform/core';
import { mat4d, vec3d } from 'wgpu-matrix';
import { InputError, messageOf } from '../../../core/errors.ts';
import type { Vector } from '../../../scene/fields.ts';
import { LIMITS, requireAtMost, requireSize } from '../../../scene/limits.ts';
import { decodeJsonText } from '../../text-encoding.ts';
import type { OpenFile, SourceMesh } from './source.ts';

const COMPRESSION = /draco|meshopt/;
const IMAGE = /\.(png|jpe?g|webp|avif|ktx2|dds)$/i;
const GLB_MAGIC = 'glTF';

/** Gives the library the file's bytes under the empty name, and the buffers beside it. It never uses the network. */
class BlobIO extends PlatformIO {
  readonly #bytes: Uint8Array<ArrayBuffer>;
  readonly #open: OpenFile;

  constructor(bytes: Uint8Array<ArrayBuffer>, open: OpenFile) {
    super();
    const isBinary = String.fromCharCode(...bytes.subarray(0, GLB_MAGIC.length)) === GLB_MAGIC;
    this.#bytes = isBinary ? bytes : new TextEncoder().encode(decodeJsonText(bytes));
    this.#open = open;
    this.setLogger(new Logger(Logger.Verbosity.SILENT));
  }

  protected readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: 'text'): Promise<string>;
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    if (uri === '') return this.#bytes;
    if (IMAGE.test(uri)) return new Uint8Array();
    const file = await this.#open(uri);
    requireSize(file.size, LIMITS.meshFileBytes);
    return new Uint8Array(await file.arrayBuffer());
  }

  protected resolve(_folder: string, uri: string): string {
    return decodeURIComponent(uri);
  }

  protected dirname(): string {
    return '';
  }
}

/** The library allocates what an accessor claims, and reads past the end of a short buffer. */
function requireWholeData({ json, resources }: JSONDocument): void {
  for (const [at, { uri = '@glb.bin', byteLength }] of (json.buffers ?? []).entries()) {
    const found = resources[uri]?.length ?? 0;
    if (found < byteLength)
      throw new InputError(
        `found ${found} bytes in buffer ${at}, which was cut short; allowed: its stated ${byteLength}`,
      );
  }
  for (const { count } of json.accessors ?? [])
    requireAtMost(count, 4 * LIMITS.meshFaces, 'entries in an accessor');
}

async function readDocument(bytes: Uint8Array<ArrayBuffer>, open: OpenFile): Promise<Document> {
  const io = new BlobIO(bytes, open);
  const document = await io.readAsJSON('');
  const {
    asset,
    extensionsRequired = [],
    scene,
    scenes,
    nodes,
    meshes,
    accessors,
    bufferViews,
    buffers,
    materials,
  } = document.json;
  if (!asset?.version?.startsWith('2.'))
    throw new InputError('found no glTF of version 2; allowed: glTF 2.0');
  const compression = extensionsRequired.find((name) => COMPRESSION.test(name));
  if (compression)
    throw new InputError(`found ${compression}; allowed: a mesh that is exported without compression`);
  requireWholeData(document);
  // Only the geometry is kept, so that a texture or an extension that the library lacks does not matter.
  const json: GLTF.IGLTF = {
    asset: { version: '2.0' },
    scene,
    scenes,
    meshes,
    accessors,
    bufferViews,
    buffers,
    // The transform of a skinned node has no effect.
    nodes: nodes?.map(({ camera: _camera, skin, ...node }) =>
      skin === undefined ? node : { name: node.name, mesh: node.mesh, children: node.children },
    ),
    materials: materials?.map(({ name }) => ({ name })),
  };
  return io.readJSON({ json, resources: document.resources });
}

/** The corners of each triangle, as places in the primitive's list of indices. Lines and points have none. */
function triangleCorners(mode: number, count: number): number[][] {
  const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
  if (mode === TRIANGLES)
    return Array.from({ length: Math.ceil(count / 3) }, (_, at) => [3 * at, 3 * at + 1, 3 * at + 2]);
  if (mode !== TRIANGLE_STRIP && mode !== TRIANGLE_FAN) return [];
  return Array.from({ length: count - 2 }, (_, at) =>
    mode === TRIANGLE_FAN ? [0, at + 1, at + 2] : [at, at + 1 + (at % 2), at + 2 - (at % 2)],
  );
}

function meshOf(document: Document): SourceMesh {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const nodes: Node[] = scene ? [] : root.listNodes();
  scene?.traverse((node) => nodes.push(node));
  /** Each primitive, with the number of each of its triangles that became a face. */
  const parts: { name: string; firstFace: number; triangles: number[] }[] = [];
  const mesh: SourceMesh = {
    vertices: [],
    uvs: [],
    faces: [],
    unit: 'm',
    warnings: [],
    describeFace(face): string {
      const { name, firstFace, triangles } = parts.findLast((part) => part.firstFace <= face)!;
      return `${name}, face ${triangles[face - firstFace]}`;
    },
  };
  for (const node of nodes) {
    const source = node.getMesh();
    const matrix = node.getWorldMatrix();
    const isMirrored = mat4d.determinant(matrix) < 0;
    for (const [at, primitive] of (source?.listPrimitives() ?? []).entries()) {
      const name = `mesh ${JSON.stringify(source!.getName() || root.listMeshes().indexOf(source!))}, primitive ${at}`;
      const [positions, uvs] = [primitive.getAttribute('POSITION'), primitive.getAttribute('TEXCOORD_0')];
      const [indices, count] = [primitive.getIndices()?.getArray(), positions?.getCount() ?? 0];
      const triangles = triangleCorners(primitive.getMode(), indices?.length ?? count);
      if (triangles.length === 0 || !positions) {
        mesh.warnings.push(`${name} has no triangles, and was not read`);
        continue;
      }
      requireAtMost(mesh.faces.length + triangles.length, LIMITS.meshFaces, 'faces or more');
      requireAtMost(mesh.vertices.length + count, 4 * LIMITS.meshFaces, 'vertices or more before welding');
      const first = mesh.vertices.length;
      for (let vertex = 0; vertex < count; vertex++) {
        mesh.vertices.push([
          ...vec3d.transformMat4(positions.getElement(vertex, [] as number[]), matrix),
        ] as Vector);
        const [u = 0, v = 1] = uvs?.getElement(vertex, [] as number[]) ?? [];
        // In glTF, v runs down from the top.
        mesh.uvs.push([u, 1 - v]);
      }
      const groups = [
        ...new Set([node.getName(), source!.getName(), primitive.getMaterial()?.getName() ?? '']),
      ].filter(Boolean);
      const part = { name, firstFace: mesh.faces.length, triangles: [] as number[] };
      parts.push(part);
      for (const [triangle, places] of triangles.entries()) {
        const local = places.map((place) => (indices ? indices[place]! : place));
        if (!local.every((vertex) => vertex < count))
          throw new InputError(
            `${name}, face ${triangle}: found [${local.join()}]; allowed: three indices below the primitive's ${count} vertices`,
          );
        // Strips are joined by triangles that repeat a vertex.
        if (primitive.getMode() === Primitive.Mode.TRIANGLE_STRIP && new Set(local).size < 3) continue;
        const corners = (isMirrored ? local.toReversed() : local).map((vertex) => first + vertex);
        mesh.faces.push({ corners, uvCorners: uvs ? corners : undefined, groups });
        part.triangles.push(triangle);
      }
    }
  }
  return mesh;
}

/** `open` finds the buffers that the file names, relative to it. */
export async function readGltf(bytes: Uint8Array<ArrayBuffer>, open: OpenFile): Promise<SourceMesh> {
  try {
    return meshOf(await readDocument(bytes, open));
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`found a damaged glTF, or another kind of file (${messageOf(error)})`);
  }
}
