import { cached } from '../../core/cache.ts';
import { bindBuffers } from '../../gpu/device/bind-group-layouts.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import { Uniform } from '../../gpu/device/uniform.ts';
import { submissions } from '../../gpu/particles/schedule.ts';
import { loadKernel } from '../../gpu/shaders/kernels.ts';
import { withObservable } from '../../gpu/shaders/observable.ts';
import { extended } from '../../gpu/shaders/specialisation.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { observablesOf, parametersOf, type Observables } from '../../scene/formula/observable.ts';
import type { Scene } from '../../scene/schema.ts';
import { colourFormulaOf, colourRangeOf } from '../../scene/view.ts';
import { bodyChannel } from '../palettes.ts';
import type { Paint } from './painting.ts';

/** The Lyapunov exponent of a tangent map costs about this many steps. */
const PAINTING_STEPS = 16;

function formulaOf(scene: Pick<Scene, 'view' | 'forces'>): Observables {
  return scene.view.colorBy === 'formula' ? colourFormulaOf(scene) : observablesOf(['0'], scene.forces);
}

/** Compiles shaders/formulas/paint.wgsl for each partition, and returns the function that runs it. */
export async function loadPainter(
  gpu: GpuContext,
  simulation: GpuSimulation,
  scene: Pick<Scene, 'view' | 'forces'>,
): Promise<Paint> {
  const { colorBy, endedAtStart = false } = scene.view;
  const conditions = {
    endedAtStart,
    paintsEvent: colorBy === 'event',
    paintsLyapunov: colorBy === 'lyapunov',
    paintsBody: colorBy === 'body',
    paintsFormula: colorBy === 'formula',
  };
  const { partitions, store } = simulation;
  const kernels = await Promise.all(
    partitions.map(({ specialisation }) =>
      loadKernel(gpu, 'paint', extended(withObservable(specialisation, formulaOf(scene)), { conditions })),
    ),
  );
  const layout = kernels[0]?.shader.layouts().uniforms.formula;
  const uniform = layout && new Uniform(gpu.device, 'formula', layout);

  return (view) => {
    const { forces, bodies } = simulation.scene;
    const [from, to] = colourRangeOf(view);
    const values = { stepsTaken: simulation.steps, rampStart: from, inverseRange: 1 / (to - from) };
    uniform?.write(formulaOf({ view, forces }).uniforms(parametersOf(forces), simulation.clock));
    for (const [index, partition] of partitions.entries()) {
      const kernel = (partition.kernels.paint = kernels[index]!);
      const painted = (partition.painted ??= gpu.device.createBuffer({
        label: 'painted',
        size: partition.positions.size,
        usage: GPUBufferUsage.STORAGE,
      }));
      const bindGroups = cached(painted, 'bind groups', () => new WeakMap<object, GPUBindGroup>());
      const bindGroup =
        bindGroups.get(kernel) ?? bindBuffers(gpu, 'formulaOutput', [painted, uniform!.buffer]);
      bindGroups.set(kernel, bindGroup);
      const own = { ...values, bodyChannel: bodyChannel(partition.bodyIndex, bodies.length) };
      for (const dispatches of submissions([partition], PAINTING_STEPS, store.tuning))
        store.submit('paint', dispatches, (slots) => ({ ...slots, ...own }), { output: { bindGroup } });
    }
  };
}
