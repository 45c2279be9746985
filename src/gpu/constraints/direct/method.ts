import { inverseMassOf, type Body } from '../../../scene/bodies/index.ts';
import { NO_PARENT } from '../../../scene/constraints/direct/forest.ts';
import {
  MAX_EXPLICIT_DAMPER,
  MAX_EXPLICIT_SPRING,
  MAX_WINDOW,
} from '../../../scene/constraints/direct/limits.ts';
import { lineStages, type LineStage } from '../../../scene/constraints/direct/lines.ts';
import {
  DIRECT_METHOD,
  explicitWeights,
  flagLimitOf,
  linkWeights,
  maxPushOf,
  maxTensionOf,
  MAX_ROUNDS,
  SLACK,
} from '../../../scene/constraints/direct/method.ts';
import type { Topology } from '../../../scene/constraints/topology.ts';
import { isUndamped } from '../../../scene/constraints/uniforms.ts';
import type { Scene } from '../../../scene/schema.ts';
import { LOOP_BUDGET, loopsPerStep, type Tuning } from '../../device/tuning.ts';
import type { KernelName } from '../../shaders/kernels.ts';
import { u32Constants } from '../../shaders/specialisation.ts';
import { constraintLayoutOf } from '../iterative/layout.ts';
import { LARGE_ISLAND } from '../iterative/workgroups.ts';
import { keepsMultipliers } from '../memory.ts';
import {
  arrayLength,
  hasExtraPasses,
  passLayoutOf,
  type ConstraintDispatch,
  type LinkMethod,
} from '../method.ts';
import { forestLayoutOf } from './forests.ts';

/** The loop iterations of a line's solve at most: four solves a round, each with up to 8 levels of reduction. */
const LINE_LOOPS = 4 * MAX_ROUNDS * 10;

/** SwiftShader still needs a few workgroups, to keep its cores busy. */
const [ITEMS_PER_WORKGROUP, MIN_LINE_WORKGROUPS] = [16, 4];

/** Lines by a workgroup each, or trees by a thread each. */
export function directMethod(scene: Scene, body: Body, topology: Topology, tuning: Tuning): LinkMethod {
  const { iterations, dt } = scene;
  const { islandSize, groups, lines, sheet, listed } = topology;
  const stages = lineStages(lines);
  const { fusedWorkgroupSize, workgroupSize } = tuning;
  const runLength = Math.min(
    tuning.runLength,
    arrayLength(Math.max(2, ...lines.map(({ length }) => length))),
  );
  const runsOf = ({ length }: LineStage): number => Math.ceil(Math.min(length, MAX_WINDOW) / runLength);
  const threads = fusedWorkgroupSize * Math.ceil(Math.max(1, ...stages.map(runsOf)) / fusedWorkgroupSize);
  const linesPerWorkgroup = (stage: LineStage): number => Math.floor(threads / runsOf(stage));
  const linesIn = (stage: LineStage, particles: number): number =>
    stage.count * Math.ceil(particles / islandSize);
  const isLarge = islandSize >= LARGE_ISLAND;
  // A thread of the fused kernel holds a whole run, and would need a copy of the code for contact for each particle.
  const fuses =
    topology.name === 'chain' &&
    islandSize <= Math.min(tuning.maxFusedIslandSize, MAX_WINDOW) &&
    iterations === 1 &&
    !hasExtraPasses(topology) &&
    scene.colliders.length === 0;
  const particlesPerThread = fuses ? runLength : Math.min(tuning.particlesPerThread, isLarge ? Infinity : 2);

  // SwiftShader executes the friction's code once for each workgroup, needed or not, so there each takes several items.
  const workgroupsFor = (items: number): number =>
    tuning.runsBothBranches
      ? Math.max(Math.min(items, MIN_LINE_WORKGROUPS), Math.ceil(items / ITEMS_PER_WORKGROUP))
      : items;
  const lineDispatches = (particles: number, isFirst: boolean): ConstraintDispatch[] =>
    stages.map((stage, index) => ({
      kernel: 'linePass',
      workgroups: [
        workgroupsFor(Math.ceil(linesIn(stage, particles) / linesPerWorkgroup(stage))),
        stage.windows,
      ],
      passIndex: 2 * index + Number(isFirst && stage.firstParticle === 0),
    }));
  const treeDispatches = (isFirst: boolean): ConstraintDispatch[] => {
    const { sweep, stages: forests } = forestLayoutOf(topology);
    return sweep.map((forest, turn) => ({
      kernel: 'treePass',
      workgroups: [Math.ceil(forests[forest]!.workItems / workgroupSize)],
      passIndex: 2 * forest + Number(isFirst && turn === forest),
    }));
  };

  return {
    kernelNames() {
      if (fuses) return ['fusedLines'];
      const names: KernelName[] = ['particlePass', 'colourPass', listed ? 'treePass' : 'linePass'];
      if (sheet) names.push('sheetPass');
      if (sheet && isLarge) names.push('undampedSheetPass');
      return names;
    },
    shaderSettings: () => ({
      generated: {},
      conditions: { linked: true, direct: true, iterates: keepsMultipliers(scene, topology) },
      constants: {
        ...Object.fromEntries(
          Object.entries({ ...DIRECT_METHOD, SLACK, MAX_EXPLICIT_SPRING, MAX_EXPLICIT_DAMPER }).map(
            ([name, value]) => [name, value.toExponential()],
          ),
        ),
        ...u32Constants({
          GROUP_COUNT: arrayLength(groups.length),
          STAGE_COUNT: arrayLength(listed ? forestLayoutOf(topology).stages.length : 1),
          LINE_WORKGROUP_SIZE: threads,
          PARTICLES_PER_THREAD: particlesPerThread,
          ...passLayoutOf(tuning, particlesPerThread),
          ENDPOINT_COUNT: Math.max(particlesPerThread, runLength + 1),
          MULTIPLIERS_PER_PARTICLE: lines.length,
          ISLAND_SIZE: topology.name === 'chain' ? islandSize : 0,
          RUN_LENGTH: runLength,
          RUN_LINKS: runLength - 1,
          MAX_WINDOW,
          MAX_ROUNDS,
          NO_PARENT,
        }),
      },
    }),
    fused: () => ({
      kernel: 'fusedLines',
      particlesPerWorkgroup:
        topology.name === 'chain' ? islandSize * linesPerWorkgroup(stages[0]!) : islandSize,
      steps: fuses
        ? Math.min(
            tuning.maxStepsPerDispatch,
            Math.floor(LOOP_BUDGET / (runLength * loopsPerStep(scene) + LINE_LOOPS)) - 1,
          )
        : 0,
    }),
    particlesPerThread,
    looksAhead: true,
    listedLinks: () => constraintLayoutOf(topology).listedLinks,
    nodes: () => listed && forestLayoutOf(topology).nodes,
    uniforms(particles, isHalf) {
      const kick = { dt, inverseMass: inverseMassOf(body), isHalf };
      const forests = listed ? forestLayoutOf(topology).stages : [];
      return {
        iterations,
        stageCount: forests.length,
        stages: forests,
        share: isHalf ? 1 / 2 : 1,
        weights: groups.map((group, index) => ({
          ...linkWeights(topology, group, kick),
          maxTension: maxTensionOf(topology, index, kick),
          maxPush: maxPushOf(topology),
          flagLimit: flagLimitOf(topology),
          restLength: group.restLength ?? -1,
        })),
        explicitWeights: groups.slice(topology.wireframeGroups).map((group) => ({
          ...explicitWeights(group, kick),
          restLength: group.restLength ?? -1,
        })),
        lineStages: stages.map((stage) => {
          const { spacing, length, stride, group, firstParticle } = stage;
          return {
            count: linesIn(stage, particles),
            spacing,
            length,
            stride,
            group,
            firstParticle,
            runs: runsOf(stage),
          };
        }),
      };
    },
    stages(particles) {
      const sweeps = Array.from({ length: iterations }, (_, iteration) =>
        listed ? treeDispatches(iteration === 0) : lineDispatches(particles, iteration === 0),
      ).flat();
      if (!sheet) return sweeps;
      const kernel = isLarge && isUndamped(topology) ? 'undampedSheetPass' : 'sheetPass';
      return [{ kernel, workgroups: [Math.ceil(particles / workgroupSize)], passIndex: 0 }, ...sweeps];
    },
  };
}
