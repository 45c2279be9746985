// Some views draw a painted copy of the particles, whose kernel is loaded on demand.
import type { GpuContext } from '../../gpu/device/context.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import type { Scene } from '../../scene/schema.ts';
import { colourFormulaOf, type View } from '../../scene/view.ts';

export type Paint = (view: View) => void;

const painters = new WeakMap<GpuSimulation, Map<string, Paint>>();

/** What the view's kernel depends on. It is empty if the view needs none. */
function keyOf({ view, forces }: Pick<Scene, 'view' | 'forces'>): string {
  const { colorBy, endedAtStart } = view;
  if (!endedAtStart && !['event', 'lyapunov', 'formula', 'body'].includes(colorBy)) return '';
  return [colorBy, endedAtStart, colorBy === 'formula' && colourFormulaOf({ view, forces }).wgsl].join();
}

/** Call this before a simulation is first drawn in the view of a scene with its structure. */
export async function preparePainting(
  gpu: GpuContext,
  simulation: GpuSimulation,
  scene: Pick<Scene, 'view' | 'forces'>,
): Promise<void> {
  const key = keyOf(scene);
  const known = painters.get(simulation) ?? new Map<string, Paint>();
  painters.set(simulation, known);
  if (key && !known.has(key))
    known.set(key, await (await import('./painter.ts')).loadPainter(gpu, simulation, scene));
}

/** Brings each partition's painted copy up to date, or frees it if the view needs none. */
export function paint(simulation: GpuSimulation, view: View): void {
  const key = keyOf({ view, forces: simulation.scene.forces });
  if (key) return painters.get(simulation)!.get(key)!(view);
  for (const partition of simulation.partitions) {
    partition.painted?.destroy();
    partition.painted = undefined;
  }
}
