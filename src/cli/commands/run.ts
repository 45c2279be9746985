import { Command, InvalidArgumentError, Option } from 'commander';
import { formatTable } from '../../core/text-table.ts';
import { InputError } from '../../core/errors.ts';
import { resumeSimulation } from '../../io/checkpoint.ts';
import { extensionOf } from '../../io/export.ts';
import { PARTICLE_EXTENSIONS } from '../../io/particles.ts';
import { parseIds } from '../../io/write/trajectories.ts';
import { requireEnsembleScene } from '../../lab/run-ensemble.ts';
import { requirePictureSize } from '../../render/gpu/picture.ts';
import type { Size } from '../../render/sizes.ts';
import { definitionOf, particleCount } from '../../scene/bodies/index.ts';
import { SCENE_NAMES } from '../../scene/catalogue.ts';
import { EXTENDED_PRECISION_NOTE, needsExtendedPrecision } from '../../scene/warnings/remedies.ts';
import { diagnoseScene } from '../../scene/warnings/index.ts';
import type { Backend } from '../../simulation/backend.ts';
import { diagnose, type Diagnosis } from '../../simulation/accuracy/diagnose.ts';
import { FATES, type FateCounts } from '../../simulation/fates.ts';
import { stateHash } from '../../simulation/hash.ts';
import {
  MESH_EXTENSIONS,
  requireRunFiles,
  SECTION_EXTENSIONS,
  OUT_EXTENSIONS,
  isVideo,
  TABLE_EXTENSIONS,
  type FileOptions,
} from '../run/file-options.ts';
import { RunFiles } from '../run/files.ts';
import { runAndWrite } from '../run/loop.ts';
import { DEFAULT_SIZE, parseSize } from '../run/picture.ts';
import { planRun, warnIfSavedElsewhere, type RunPlanOptions } from '../run/plan.ts';
import { SectionFiles } from '../run/section.ts';
import { StrainMonitor } from '../run/strain-monitor.ts';
import { DEFAULT_FRAME_RATE, parseFrameRate, planVideo, recordVideo } from '../run/video.ts';
import { adapterOption, backendOption, withBackend, type BackendOptions } from '../support/backends.ts';
import { deferSignals } from '../support/interrupt.ts';
import {
  countOption,
  jsonOption,
  onlyOnce,
  outOption,
  parseNonNegative,
  parseWholeNumber,
  repeatable,
  setOption,
} from '../support/options.ts';
import { print, printStderr } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';

interface RunOptions extends RunPlanOptions, FileOptions, BackendOptions {
  size?: Size;
  fps?: number;
  track?: string;
  trackEvery?: number;
  json?: boolean;
}

interface RunResult extends Diagnosis {
  backend: Backend['kind'];
  adapter: string;
  particles: number;
  steps: number;
  time: number;
  fates: FateCounts['fates'];
  hash: string;
  stepsPerSecond: number;
}

function summary({
  backend,
  adapter,
  particles,
  steps,
  time,
  fates,
  hash,
  stepsPerSecond,
  stepTooLong,
  roundingLoss,
}: RunResult): string {
  const number = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 6 });
  const percentage = (count: number): string =>
    particles > 0 ? ` (${((100 * count) / particles).toFixed(1)}%)` : '';
  const absent = FATES.reduce((left, fate) => left - fates[fate], particles);
  return formatTable([
    ['backend', `${backend} (${adapter})`],
    ['particles', number(particles)],
    ['time', `${number(time)} s in ${number(steps)} steps`],
    ...FATES.map((fate) => [fate, number(fates[fate]) + percentage(fates[fate])]),
    ...(absent > 0 ? [['absent', number(absent) + percentage(absent)]] : []),
    ['speed', `${number(Number(stepsPerSecond.toPrecision(3)))} particle-steps/s`],
    ['hash', hash],
    ['step too long', number(stepTooLong) + percentage(stepTooLong)],
    ['rounding loss', number(roundingLoss) + percentage(roundingLoss)],
  ]);
}

function parseInterval(text: string): number {
  if (Number.isSafeInteger(Number(text)) && Number(text) >= 1) return Number(text);
  throw new InvalidArgumentError('Allowed: a whole number ≥ 1.');
}

/** Refuses an option that has no effect without another one. */
function requireDependentOptions(options: RunOptions, draws: boolean): void {
  const videos = options.out?.filter(isVideo) ?? [];
  const needs: [given: unknown, required: unknown, message: string][] = [
    [options.every, options.out, '--every needs --out. For trajectories there is --track-every.'],
    [options.size, draws, '--size needs --out with a name that ends in .png or .mp4'],
    [options.fps, videos.length, '--fps needs --out with a name that ends in .mp4'],
    [videos[1], false, `--out: found ${videos.length} videos; allowed: one`],
    [options.track, options.trackOut, '--track needs --track-out, to write the trajectories to'],
    [options.trackOut ?? options.trackEvery, options.track, '--track-out and --track-every need --track'],
    [options.section, options.sectionOut, '--section needs --section-out, to write the crossings to'],
    [options.sectionOut, options.section !== undefined, '--section-out needs --section'],
    [
      draws || undefined,
      options.backend !== 'cpu',
      `--out: a ${videos.length > 0 ? '.mp4' : '.png'} is drawn on the GPU; allowed: --backend auto or gpu`,
    ],
  ];
  for (const [given, required, message] of needs)
    if (given !== undefined && !required) throw new InputError(message);
}

async function run(source: string | undefined, options: RunOptions): Promise<void> {
  const { out = [], track, trackEvery = 1, particles } = options;
  const writesPng = out.some((path) => extensionOf(path) === '.png');
  const videoName = out.find(isVideo);
  const draws = writesPng || videoName !== undefined;
  requireDependentOptions(options, draws);
  const size = writesPng ? (options.size ?? DEFAULT_SIZE) : undefined;
  if (size) requirePictureSize(size);
  const sceneFile = SCENE_NAMES.find((name) => name === source) ? undefined : source;
  requireRunFiles(options, { scene: sceneFile, particles, resume: options.resume });
  const plan = await planRun(source, options);
  const { scene, resumed } = plan;
  const video =
    videoName === undefined ? undefined : planVideo(videoName, options.size ?? DEFAULT_SIZE, options, plan);
  const tracked = track === undefined ? [] : parseIds(track, particleCount(scene.bodies));
  const sectionFiles =
    options.section === undefined ? undefined : new SectionFiles(scene, options.section, options.sectionOut!);
  if (writesPng && scene.view.typicalFlights) requireEnsembleScene(scene);
  const savesOnInterrupt =
    options.checkpoint !== undefined || out.some((path) => extensionOf(path) === '.pvd');
  const signal = savesOnInterrupt ? deferSignals() : undefined;
  // A run resumes bit for bit only on the backend that saved it.
  const resumesOnCpu = resumed?.backend === 'cpu' && options.adapter === undefined;
  const automatic = draws ? 'gpu' : resumesOnCpu ? 'cpu' : 'auto';
  const choice = { ...options, backend: options.backend === 'auto' ? automatic : options.backend } as const;

  const result = await withBackend(choice, async (backend): Promise<RunResult> => {
    if (backend.kind === 'gpu' && !backend.hardware)
      printStderr(`${backend.adapter} is a software adapter, which is far slower than a GPU.`);
    if (resumed) warnIfSavedElsewhere(resumed, backend);
    const simulation = await (resumed
      ? resumeSimulation(backend, { ...resumed, scene })
      : backend.create(scene));
    // Wait for the particles to be initialised, so that this is not timed as stepping.
    await simulation.step(0);
    const stepsBefore = resumed ? (await simulation.countFates()).particleSteps : 0;
    const files = await RunFiles.open(
      { ...options, out: out.filter((path) => !isVideo(path)) },
      plan,
      backend,
      video,
    );
    const strain = new StrainMonitor(plan);
    const recorder = await sectionFiles?.record(backend, simulation);
    const context = {
      ...options,
      ...plan,
      backend,
      simulation,
      files,
      strain,
      recorder,
      size,
      tracked,
      trackEvery,
      signal,
    };
    const seconds = await withProgress(`Stepping on ${backend.adapter}`, (onProgress) => {
      if (!video) return runAndWrite({ ...context, onProgress });
      const { stepsPerFrame } = video;
      const provenance = files.provenance({ steps: plan.firstStep, time: simulation.time, stepsPerFrame });
      return recordVideo(video, { backend, simulation, provenance }, (addFrame) =>
        runAndWrite({ ...context, onProgress, video: { ...video, addFrame } }),
      );
    });
    const { fates, particleSteps, stepTooLong, roundingLoss } = await simulation.countFates();
    await sectionFiles?.write(backend, simulation, (details) =>
      files.provenance({ steps: simulation.steps, stepTooLong, roundingLoss, ...details }),
    );
    return {
      backend: backend.kind,
      adapter: backend.adapter,
      particles: simulation.count,
      steps: simulation.steps,
      time: simulation.time,
      fates,
      hash: await stateHash(simulation),
      stepsPerSecond: particleSteps > stepsBefore ? (particleSteps - stepsBefore) / seconds : 0,
      ...(await diagnose(simulation, strain.peaks)),
    };
  });
  if (result.fates.invalid > 0) {
    const note = needsExtendedPrecision(scene, scene.dt / 10) ? ` ${EXTENDED_PRECISION_NOTE}` : '';
    const hasFormulas =
      scene.forces.custom !== undefined || scene.bodies.some((body) => definitionOf(body).maxAttempts);
    printStderr(
      `warning: ${result.fates.invalid} of the particles became invalid, as their numbers overflowed${hasFormulas ? ' or a formula was undefined' : ''}. Try a shorter dt.${note}`,
    );
  }
  for (const { message } of result.warnings) printStderr(`warning: ${message}`);
  const warnings = [...diagnoseScene(scene), ...result.warnings];
  print(options.json ? JSON.stringify({ ...result, warnings }, null, 2) : summary(result));
}

export const runCommand = new Command('run')
  .description('simulate a scene, count how many particles land or escape, and write files')
  .argument('[scene]', 'a scene file or the name of a built-in scene; not needed with --resume')
  .addOption(
    new Option('--time <S>', "simulated seconds; the scene's duration by default").argParser(
      parseNonNegative,
    ),
  )
  .addOption(
    new Option('--steps <N>', 'the number of steps, counted from the first run with --resume')
      .argParser(parseWholeNumber)
      .conflicts('time'),
  )
  .addOption(countOption())
  .option(
    '--particles <FILE>',
    `replace the bodies by the rows of a table: ${PARTICLE_EXTENSIONS.join(', ')}`,
    onlyOnce('one table'),
  )
  .addOption(outOption(`write the final state, or a video of the run: ${OUT_EXTENSIONS.join(', ')}`))
  .option(
    '--every <N>',
    "write --out every N steps instead, as numbered files or a video's frames",
    parseInterval,
  )
  .option('--fps <N>', `the frames a second of a .mp4; ${DEFAULT_FRAME_RATE} by default`, parseFrameRate)
  .option(
    '--size <WxH>',
    `the size of a .png or a .mp4 in pixels; ${DEFAULT_SIZE.width}x${DEFAULT_SIZE.height} by default`,
    parseSize,
  )
  .option(
    '--track <IDS>',
    'record the trajectories of these particles, such as 0,5,10-19',
    onlyOnce('one list, such as 0,5,10-19'),
  )
  .option(
    '--track-out <FILE>',
    `write the trajectories: ${TABLE_EXTENSIONS.join(', ')}`,
    onlyOnce('one file'),
  )
  .option('--track-every <N>', 'steps between trajectory samples; 1 by default', parseInterval)
  .option(
    '--section <FORMULA>',
    'record a Poincaré section: each instant at which a formula rises through zero',
    onlyOnce('one formula'),
  )
  .option(
    '--section-out <FILE>',
    `write its crossings: ${SECTION_EXTENSIONS.join(', ')}; repeatable`,
    repeatable,
  )
  .option('--strip <FILE>', `write the strip as a mesh: ${MESH_EXTENSIONS.join(', ')}`, onlyOnce('one file'))
  .option('--checkpoint <FILE>', 'save a checkpoint at the end of the run, or on Ctrl-C')
  .option('--resume <FILE>', 'continue from a checkpoint')
  .addOption(backendOption())
  .addOption(adapterOption())
  .addOption(setOption())
  .addOption(jsonOption())
  .action(run);
