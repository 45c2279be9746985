// The `aims` workload: the frame times and throughput that a hardware GPU should reach.
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount } from '../../src/scene/edit.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { metric, timeInterleaved, type BenchContext, type Row } from '../measure.ts';
import { createRenderTarget } from '../render-target.ts';
import { orbitingCloud, squareCloth, tidalRopes } from '../scenes.ts';
import { FRAME_BATCH, requireAllMoving, steppingCandidate } from './stepping.ts';

const [WIDTH, HEIGHT] = [1920, 1080];

const toMilliseconds = (rates: number[]): number[] => rates.map((rate) => 1000 / rate);

export async function* hardwareTargetRows({ backend, count }: BenchContext): AsyncGenerator<Row> {
  const { gpu } = backend;
  const renderer = await Renderer.create(gpu);
  const texture = createRenderTarget(gpu, WIDTH, HEIGHT);
  const frames = [
    ['the default scene', withCount(builtInScene('orbits'), 16 * count), FRAME_BATCH],
    ['ropes', tidalRopes(count), 30],
    ['cloth', squareCloth(count), 30],
  ] as const;
  for (const [name, scene, steps] of frames) {
    const simulation = await backend.create(scene);
    const step = (): void => simulation.enqueueSteps(steps);
    const frame = (): void => {
      step();
      renderer.draw(texture, simulation, scene.view);
    };
    const candidates = [
      { work: 1, run: step },
      { work: 1, run: frame },
    ] as const;
    const { rates, checkResult: hash } = await timeInterleaved(gpu, candidates, () => stateHash(simulation));
    await requireAllMoving(simulation);
    simulation.dispose();
    const [stepRates, frameRates] = rates;
    yield {
      workload: `a frame of ${name}: ${simulation.count} particles, ${steps} steps, ${WIDTH} × ${HEIGHT}`,
      figures: [
        metric('simulation only', 'ms', toMilliseconds(stepRates)),
        metric('simulation and rendering', 'ms', toMilliseconds(frameRates), { atMost: 16 }),
      ],
      hash,
    };
  }
  renderer.dispose();

  const simulation = await backend.create(orbitingCloud(16 * count));
  const steps = simulation.efficientSteps;
  const { rates, checkResult: hash } = await timeInterleaved(
    gpu,
    [steppingCandidate(simulation, steps)],
    () => stateHash(simulation),
  );
  await requireAllMoving(simulation);
  simulation.dispose();
  yield {
    workload: `${simulation.count} free particles, ${steps} steps a batch`,
    figures: [metric('Halftwist', 'particle-steps/s', rates[0], { atLeast: 1e11 })],
    hash,
    notes: ['the target is for an NVIDIA H100'],
  };
}
