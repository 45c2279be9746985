import type { GpuContext } from '../../gpu/device/context.ts';
import { tuningFor } from '../../gpu/device/tuning.ts';
import { shapeModule } from '../../gpu/shaders/generated.ts';
import { loadShader, type Shader } from '../../gpu/shaders/loader.ts';
import type { ArrayLayout } from '../../gpu/shaders/reflect.ts';
import { MAX_COLLIDERS } from '../../scene/colliders/index.ts';

/** The root files under shaders/draw/, in the order of a frame's passes. */
const SHADER_FILES = {
  cloth: 'solids/cloth',
  balls: 'solids/balls',
  wires: 'solids/wires',
  strip: 'solids/strip',
  colliders: 'solids/colliders',
  meshes: 'solids/meshes',
  lights: 'solids/lights',
  resolve: 'solids/resolve',
  fade: 'splat/fade',
  lines: 'splat/lines',
  points: 'splat/points',
  resample: 'splat/resample',
  downsample: 'post/downsample',
  autoExposure: 'post/auto_exposure',
  bloom: 'post/bloom',
  composite: 'post/composite',
};
export type DrawShaders = Record<keyof typeof SHADER_FILES, Shader>;

/** The numbers that the host and the shaders share. A shader imports them from `constants`. */
export const DRAW_CONSTANTS = {
  /** The particles that one workgroup splats, or the counts that it fades. */
  ITEMS_PER_WORKGROUP: 2048,
  LINE_WORKGROUP_SIZE: 256,
  COMPOSITE_WORKGROUP_SIZE: 256,
  /** The side of a square workgroup, in the passes that have a thread for each pixel or cell. */
  WORKGROUP_SIDE: 8,
  /** The quads along one lap of the strip, across the strip, and around the wire on its edge. */
  STRIP_SEGMENTS: 192,
  STRIP_COLUMNS: 6,
  WIRE_SIDES: 6,
  /** The quads along each side of a collider's mesh. It is odd, so that one row straddles a capsule's equator. */
  COLLIDER_GRID: 41,
  MAX_COLLIDERS,
  MAX_LIGHTS: 65,
};

export async function loadDrawShaders(gpu: GpuContext): Promise<DrawShaders> {
  // A software adapter runs a few threads to completion before it starts the next few. A workgroup of just that many
  // threads therefore reads memory sequentially.
  const { fusedWorkgroupSize, runsBothBranches } = tuningFor(gpu);
  const conditions = { runsBothBranches };
  const numbers = { ...DRAW_CONSTANTS, WORKGROUP_SIZE: fusedWorkgroupSize };
  const constants = Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, `${value}u`]));
  const generated = shapeModule();
  const entries = Object.entries(SHADER_FILES).map(async ([name, file]) => [
    name,
    await loadShader(gpu, { root: `draw/${file}`, constants, conditions, generated }),
  ]);
  return Object.fromEntries(await Promise.all(entries)) as DrawShaders;
}

/** The bytes in one element of a shader's runtime-sized storage array. */
export function elementSizeOf(shader: Shader, array: string): number {
  return (shader.layouts().storages[array]!.typeDefinition as ArrayLayout).stride;
}
