import { Command, InvalidArgumentError } from 'commander';
import { formatTable } from '../../core/text-table.ts';
import { InputError } from '../../core/errors.ts';
import { aim, aimWarnings } from '../../lab/aim/aim.ts';
import { arcsTo } from '../../lab/aim/arcs.ts';
import { BURIED_TARGET, unburiedTarget } from '../../lab/aim/buried-target.ts';
import { parseNumber } from '../../scene/edit.ts';
import type { Vector } from '../../scene/fields.ts';
import { adapterOption, backendOption, withNamedBackend } from '../support/backends.ts';
import { printWarnings } from '../support/lab-reports.ts';
import { jsonOption, parseNonNegative, setOption, type LabOptions } from '../support/options.ts';
import { print, printStderr } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';
import { loadScene } from '../support/scene-input.ts';

interface AimOptions extends LabOptions {
  speed: number;
  gravity?: number;
  distance?: number;
  height?: number;
  from?: Vector;
  to?: Vector;
}

const ALLOWED_OPTIONS =
  'allowed: --gravity and --distance, and optionally --height; or a scene with --from and --to';

function numberListParser(length: number, example: string): (text: string) => number[] {
  return (text) => {
    const numbers = text.split(',').map(parseNumber);
    if (numbers.length === length && numbers.every((value) => Math.abs(value) < 1e15)) return numbers;
    throw new InvalidArgumentError(`Allowed: ${example}.`);
  };
}

function printArcs({ speed, gravity, distance, height, json, from, to, set }: AimOptions): void {
  if (gravity === undefined || distance === undefined || from || to || set)
    throw new InputError(`found no scene; ${ALLOWED_OPTIONS}`);
  const arcs = arcsTo(speed, gravity, distance, height);
  if (json) return print(JSON.stringify(arcs, null, 2));
  const { reachable, greatestRange, solutions } = arcs;
  const rows = solutions.map(({ elevationDeg, flightTime, apex }) =>
    [elevationDeg, flightTime, apex].map((value) => value.toFixed(3)),
  );
  print(
    reachable ? formatTable([['elevation (°)', 'flight time (s)', 'apex (m)'], ...rows]) : 'Out of reach.',
  );
  if (greatestRange !== null) print(`The greatest range at that height is ${greatestRange.toFixed(3)} m.`);
  else if (!reachable) print(`No shot rises above ${(speed ** 2 / (2 * gravity)).toFixed(3)} m.`);
}

async function printHits(source: string, options: AimOptions): Promise<void> {
  const { from, to, speed, gravity, distance, height } = options;
  if (!from || !to || (gravity ?? distance ?? height) !== undefined)
    throw new InputError(`found the scene ${source}; ${ALLOWED_OPTIONS}`);
  const [scene, problem] = [await loadScene(source, options), { from, to, speed }];
  const surface = unburiedTarget(scene, problem);
  if (surface) printStderr(`${BURIED_TARGET} Try --to ${surface.join()}`);
  const solutions = await withNamedBackend(options, (backend) =>
    withProgress(`Aiming on ${backend.adapter}`, (onProgress) =>
      aim(backend, scene, problem, { onProgress }),
    ),
  );
  const warnings = aimWarnings(scene, problem, solutions);
  printWarnings(warnings);
  if (options.json)
    return print(JSON.stringify({ reachable: solutions.length > 0, solutions, warnings }, null, 2));
  if (solutions.length === 0) return print(`No launch was found that hits within ${scene.duration} s.`);
  const rows = solutions.map(({ azimuthDeg, elevationDeg, flightTime, miss, stepTooLong }) => [
    ...[azimuthDeg, elevationDeg].map((value) => value.toFixed(6)),
    flightTime.toFixed(3),
    miss.toExponential(1) + (stepTooLong ? '  (step too long)' : ''),
  ]);
  print(formatTable([['azimuth (°)', 'elevation (°)', 'flight time (s)', 'miss (m)'], ...rows]));
}

const parsePoint = numberListParser(3, 'X,Y,Z, such as 0,0,1.5');

export const aimCommand = new Command('aim')
  .description("find the launch angles that hit a target, in uniform gravity or under a scene's forces")
  .argument('[scene]', 'a scene file or the name of a built-in scene')
  .requiredOption('--speed <V>', 'the launch speed, in m/s', parseNonNegative)
  .option('--gravity <G>', 'without a scene: the acceleration of gravity, in m/s²', parseNonNegative)
  .option('--distance <S>', 'without a scene: the horizontal distance to the target, in m', parseNonNegative)
  .option(
    '--height <Y>',
    'without a scene: the height of the target above the launch point, in m',
    (text) => numberListParser(1, 'a number')(text)[0],
  )
  .option('--from <X,Y,Z>', 'with a scene: the launch point, in m', parsePoint)
  .option('--to <X,Y,Z>', 'with a scene: the target, in m', parsePoint)
  .addOption(backendOption())
  .addOption(adapterOption())
  .addOption(setOption())
  .addOption(jsonOption())
  .action((source: string | undefined, options: AimOptions) =>
    source === undefined ? printArcs(options) : printHits(source, options),
  );
