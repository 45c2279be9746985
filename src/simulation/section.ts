/** The numbers of one crossing of a Poincaré section, in their order within a row. */
export const CROSSING_COLUMNS = ['id', 'time', 'x', 'y', 'z', 'vx', 'vy', 'vz', 'energy'] as const;
export const CROSSING_WIDTH = CROSSING_COLUMNS.length;

/** Receives rows of crossings, one after another. Each particle's come in the order of time. */
export type CrossingListener = (rows: Float64Array<ArrayBuffer>) => void;

/** Steps a simulation in place of its own `step`, and reports each instant at which a formula rises through zero. */
export interface SectionRecorder {
  step(steps: number): Promise<void>;
  dispose(): void;
}
