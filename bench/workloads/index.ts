// The workloads that run wherever WebGPU does. Each is loaded when it runs, and three.js with it.
import type { BenchContext, Row } from '../measure.ts';

export type Workloads = Record<string, () => Promise<(context: BenchContext) => AsyncGenerator<Row>>>;

export const WORKLOADS: Workloads = {
  stepping: async () => (await import('./stepping.ts')).steppingRows,
  ceiling: async () => (await import('./ceiling.ts')).ceilingRows,
  precision: async () => (await import('./precision.ts')).precisionRows,
  formula: async () => (await import('./formula.ts')).formulaRows,
  diagnostics: async () => (await import('./diagnostics.ts')).diagnosticRows,
  drawing: async () => (await import('./drawing.ts')).drawingRows,
  cloth: async () => (await import('./links.ts')).clothRows,
  swing: async () => (await import('./links.ts')).swingRows,
  ropes: async () => (await import('./links.ts')).ropeRows,
  collisions: async () => (await import('./collisions.ts')).collisionRows,
  sweep: async () => (await import('./sweeping.ts')).sweepRows,
  adaptive: async () => (await import('./adaptive.ts')).adaptiveRows,
  scaling: async () => (await import('./scaling.ts')).scalingRows,
  memory: async () => (await import('./memory.ts')).memoryRows,
  cpu: async () => (await import('./reference.ts')).referenceRows,
  aims: async () => (await import('./aims.ts')).hardwareTargetRows,
};

/** The targets apply at the maximum. A larger three.js cloth would exceed the size limit of a storage binding. */
export const [MIN_COUNT, MAX_COUNT] = [2 ** 14, 2 ** 20];
