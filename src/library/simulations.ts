import type { Scene, SceneInput } from '../scene/schema.ts';
import { diagnoseScene } from '../scene/warnings/index.ts';
import type { Backend } from '../simulation/backend.ts';
import type { Simulation as InternalSimulation } from '../simulation/simulation.ts';
import { requireKeys, toBlob } from './arguments.ts';
import { openBackend, OPTION_KEYS } from './backends.ts';
import { publicSimulation } from './facade.ts';
import { fileOf, internalsOf } from './internals.ts';
import { parseScene } from './scenes.ts';
import type { FileData, Options, Simulation } from './types.ts';
import { WarningReporter } from './warning-reporter.ts';

async function open(
  scene: Scene,
  options: Options,
  reporter: WarningReporter,
  create: (backend: Backend) => Promise<InternalSimulation>,
): Promise<Simulation> {
  reporter.report(diagnoseScene(scene));
  const handle = await openBackend(options);
  try {
    return publicSimulation(await create(handle.backend), handle, reporter);
  } catch (error) {
    handle.close();
    throw error;
  }
}

/** Validates a scene and creates its simulation, at step 0. Call `dispose` on the simulation when done. */
export async function createSimulation(scene: SceneInput, options: Options = {}): Promise<Simulation> {
  requireKeys('options', options, OPTION_KEYS);
  const reporter = new WarningReporter(options);
  const parsed = parseScene(scene);
  return open(parsed, options, reporter, (backend) => backend.create(parsed));
}

/** Saves a simulation's scene and whole state, as a file that `resume`, the command line and the page all open. */
export async function writeCheckpoint(simulation: Simulation): Promise<Blob> {
  const internals = internalsOf(simulation);
  return fileOf(internals, async (current) =>
    (await import('../io/checkpoint.ts')).checkpointChunks(current, internals.handle.backend),
  );
}

/** Creates a simulation in the state of a checkpoint. On the same release and adapter, it goes on bit for bit. */
export async function resume(checkpoint: FileData, options: Options = {}): Promise<Simulation> {
  requireKeys('options', options, OPTION_KEYS);
  const reporter = new WarningReporter(options);
  const file = toBlob('checkpoint', checkpoint);
  const [{ openCheckpoint, resumeSimulation }, { describeOtherOrigin }] = await Promise.all([
    import('../io/checkpoint.ts'),
    import('../io/checkpoint-origin.ts'),
  ]);
  const saved = await openCheckpoint(file);
  const { device, backend: choice = 'auto' } = options;
  const staysOnCpu = saved.backend === 'cpu' && choice === 'auto' && device === undefined;
  return open(saved.scene, staysOnCpu ? { backend: 'cpu' } : options, reporter, (backend) => {
    const origin = describeOtherOrigin(saved, backend);
    if (origin) reporter.note('checkpoint', `The checkpoint is ${origin}.`);
    return resumeSimulation(backend, saved);
  });
}
