import { CONTACT_PASSES } from '../../scene/colliders/index.ts';
import { forceEntries, stepCost } from '../../scene/cost.ts';
import type { Scene } from '../../scene/schema.ts';
import type { GpuContext } from './context.ts';

/** How work is cut up. No setting changes the order of the arithmetic. */
export interface Tuning {
  workgroupSize: number;
  /** The most particle-steps in one submission. Work that runs for about 2 s can lose the device. */
  submissionWork: number;
  /** Enough queued to hide a slow round trip, and little enough that stopping is prompt. */
  submissionsInFlight: number;
  /** The most flights of a sweep or a map that are in memory at once. */
  flightsPerBatch: number;
  /** The fewest particles worth a dispatch: enough to fill the adapter. */
  fullDispatch: number;
  /** The most steps in one dispatch. Mesa silently ends a thread's loops after 65,535 rounds in all. */
  maxStepsPerDispatch: number;
  /** Linked pieces up to this size take whole batches in one workgroup, and larger ones a dispatch for each pass. */
  maxFusedIslandSize: number;
  /** The threads of such a workgroup. SwiftShader runs four at once and lavapipe eight; a barrier among more is dear. */
  fusedWorkgroupSize: number;
  /** The linked particles that a thread holds: 1 or an even number. A short rope's thread holds at least 2. */
  particlesPerThread: number;
  maxWorkgroups: number;
  maxBindingBytes: number;
  /** A software adapter's memory is the host's, where running out kills the process without an error. */
  maxTotalBytes: number;
  /** False where both sides of a branch are executed for every thread, as in SwiftShader. */
  skipsUntakenBranches: boolean;
}

export function tuningFor({ device: { limits }, hardware, adapter }: GpuContext): Tuning {
  const swiftShader = !hardware && adapter === 'SwiftShader';
  return {
    workgroupSize: 128,
    submissionWork: hardware ? 2 ** 28 : 2 ** 24,
    submissionsInFlight: 4,
    flightsPerBatch: hardware ? 2 ** 21 : 2 ** 18,
    fullDispatch: hardware ? 2 ** 21 : 2 ** 14,
    maxStepsPerDispatch: 1024,
    maxFusedIslandSize: hardware ? 1024 : 512,
    fusedWorkgroupSize: hardware ? 128 : swiftShader ? 4 : 8,
    particlesPerThread: hardware ? 1 : 8,
    maxWorkgroups: limits.maxComputeWorkgroupsPerDimension,
    maxBindingBytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
    maxTotalBytes: hardware ? Infinity : 2 ** 32,
    skipsUntakenBranches: !swiftShader,
  };
}

/** The loop rounds that one visit to a collider may take in contact.wgsl. */
const ROUNDS_PER_VISIT = 14;
export const MESA_ROUNDS = 60_000;

/** The most loop rounds in one particle's step. */
export function stepRounds(scene: Scene): number {
  // A linked particle may take the field four times.
  return 4 + 4 * forceEntries(scene) + scene.colliders.length * CONTACT_PASSES * ROUNDS_PER_VISIT;
}

/** Each collider and each entry of a list of forces adds work to a step, and loops of its own. */
export function tuningForScene(tuning: Tuning, scene: Scene): Tuning {
  return {
    ...tuning,
    submissionWork: Math.ceil(tuning.submissionWork / stepCost(scene)),
    // Each bead has its own copy of the code for contact, which is long.
    particlesPerThread: Math.min(tuning.particlesPerThread, scene.colliders.length > 0 ? 4 : Infinity),
    maxStepsPerDispatch: Math.min(tuning.maxStepsPerDispatch, Math.floor(MESA_ROUNDS / stepRounds(scene))),
  };
}
