import type { Vector } from '../../../scene/fields.ts';
import type { MeshUnit } from '../../../scene/mesh/fields.ts';

/** Opens a file by its path, which is relative to the scene's file and has `/` between its folders. */
export type OpenFile = (path: string) => Blob | Promise<Blob>;

export interface SourceFace {
  /** Indices into the mesh's vertices, all of which exist. */
  corners: number[];
  /** Indices into the mesh's texture coordinates. */
  uvCorners: number[] | undefined;
  groups: readonly string[];
}

/** A mesh as its file has it, before its seams are welded. */
export interface SourceMesh {
  vertices: Vector[];
  uvs: number[][];
  faces: SourceFace[];
  /** Undefined if the file does not state one. */
  unit: MeshUnit | undefined;
  /** Names a face as the file's author would find it, such as `line 12, face 3`. */
  describeFace: (face: number) => string;
  warnings: string[];
}
