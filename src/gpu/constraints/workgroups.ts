import type { Scene } from '../../scene/schema.ts';
import { MESA_ROUNDS, stepRounds, type Tuning } from '../device/tuning.ts';
import type { ConstraintLayout } from './layout.ts';

/** WebGPU's default limit on a workgroup. */
const MOST_THREADS = 256;
/** From this many particles on, a piece earns back the seconds that faster kernels take to compile. */
export const LARGE_PIECE = 2 ** 13;

/** How one workgroup takes small pieces through a whole batch. */
export interface WorkgroupLayout {
  kernel: 'ropes' | 'together';
  threads: number;
  /** The particles that a thread holds at once. */
  beads: number;
  /** The particles of one workgroup: whole pieces. */
  share: number;
}

export function workgroupLayoutOf(
  { topology, pieceSize }: ConstraintLayout,
  {
    fusedWorkgroupSize: teamSize,
    particlesPerThread: beadsPerThread,
    maxFusedIslandSize: largestTeamPiece,
  }: Tuning,
): WorkgroupLayout {
  const even = (count: number): number => 2 * Math.ceil(count / 2);
  if (topology !== 'chain' || pieceSize > largestTeamPiece) {
    const beads = Math.min(beadsPerThread, pieceSize < LARGE_PIECE ? 2 : Infinity);
    return { kernel: 'together', threads: teamSize, beads, share: pieceSize };
  }
  const beads = even(Math.max(Math.min(beadsPerThread, pieceSize), pieceSize / MOST_THREADS));
  const perRope = Math.ceil(pieceSize / beads);
  const threads = Math.max(teamSize, perRope);
  return { kernel: 'ropes', threads, beads, share: pieceSize * Math.floor(threads / perRope) };
}

/** How many steps a team may take in one dispatch; 0 if the pieces need a dispatch for each pass. */
export function fusedSteps(wiring: ConstraintLayout, scene: Scene, tuning: Tuning): number {
  if (wiring.pieceSize > tuning.maxFusedIslandSize) return 0;
  const { kernel, threads, beads, share } = workgroupLayoutOf(wiring, tuning);
  const turns = (items: number): number => Math.ceil(items / threads);
  const stageRounds = wiring.stages.reduce((sum, { items, run }) => sum + 2 + turns(items) * (2 + run), 0);
  const rounds =
    turns(share / beads) * beads * stepRounds(scene) +
    scene.iterations * (kernel === 'ropes' ? 1 : stageRounds);
  // The last pass over the particles costs up to a step.
  return Math.max(0, Math.min(tuning.maxStepsPerDispatch, Math.floor(MESA_ROUNDS / rounds) - 1));
}
