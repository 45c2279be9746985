import { bitsOfFloat } from '../../core/float-bits.ts';
import { definitionOf, isRestrained } from '../../scene/bodies/index.ts';
import { anyMoves, meshesOf, motionOf } from '../../scene/colliders/index.ts';
import { colliderUniforms } from '../../scene/colliders/uniforms.ts';
import type { Scene } from '../../scene/schema.ts';
import type { UniformValues } from '../../scene/uniform-values.ts';
import { Clock, MAX_STEPS } from '../../simulation/clock.ts';
import type { SceneGrid } from '../../simulation/ensemble.ts';
import { stepsFor } from '../../simulation/run.ts';
import { materialUniforms, worldUniforms } from '../../simulation/uniforms.ts';

/**
 * How the uniforms of a grid's scenes differ from cell to cell. It is found by comparing them, so a map can vary any
 * number of a scene, and a new force or body needs no code here.
 */
export interface Variation {
  /** The WGSL expression that replaces each varying member, such as `world.forces.mobius.gm`. */
  overrides: Map<string, string>;
  /** The values of the members that vary by column, column after column, and then those that vary by row. */
  values: Uint32Array<ArrayBuffer>;
  /** Whether the body is restrained in any cell. */
  restrained: boolean;
  /** The longest duration of any cell, in steps. */
  maxSteps: number;
}

/** The only integer that a map can vary, through dt or the duration. */
const LAST_STEP = 'lastStep';

export function lastStepOf({ duration, dt }: Scene): number {
  return Math.min(stepsFor(duration, dt), MAX_STEPS);
}

function flatten(value: UniformValues[string], name: string, into: Map<string, number>): void {
  if (typeof value === 'number') into.set(name, value);
  else
    for (const [key, child] of Object.entries(value) as [string, UniformValues[string]][])
      flatten(child, Array.isArray(value) ? `${name}[${key}]` : `${name}.${key}`, into);
}

/** Every number that the shaders get for a scene of one body, by its name in the generated WGSL. */
function membersOf(scene: Scene): Map<string, number> {
  const body = scene.bodies[0]!;
  const members = new Map([[LAST_STEP, lastStepOf(scene)]]);
  flatten(worldUniforms(scene, new Clock(scene.dt)), 'world', members);
  flatten(materialUniforms(body), 'material', members);
  flatten(definitionOf(body).uniforms(body), 'body', members);
  flatten(colliderUniforms(scene), 'colliders', members);
  return members;
}

/** Whether the motions or the meshes differ along the columns, and along the rows. All flights of a batch share those. */
export function sharedDataVariesBy(grid: SceneGrid): boolean[] {
  const dataOf = ({ colliders, dt }: Scene): string =>
    JSON.stringify([anyMoves(colliders) && dt, colliders.map(motionOf), meshesOf(colliders)]);
  const { colliders } = grid.sceneAt(0, 0);
  if (!anyMoves(colliders) && meshesOf(colliders).length === 0) return [false, false];
  return [
    Array.from({ length: grid.columns }, (_, column) => dataOf(grid.sceneAt(column, 0))),
    Array.from({ length: grid.rows }, (_, row) => dataOf(grid.sceneAt(0, row))),
  ].map((line) => new Set(line).size > 1);
}

/** Undefined if some member depends on both the column and the row, as a component of a plane's unit normal can. */
export function variationOf(grid: SceneGrid): Variation | undefined {
  const { columns, rows } = grid;
  const edges = [
    Array.from({ length: columns }, (_, column) => grid.sceneAt(column, 0)),
    Array.from({ length: rows }, (_, row) => grid.sceneAt(0, row)),
  ];
  const axes = edges.map((scenes) => scenes.map(membersOf));
  const origin = axes[0]![0]!;
  const [byColumn, byRow] = axes.map((axis) =>
    [...origin.keys()].filter((member) => axis.some((members) => members.get(member) !== origin.get(member))),
  ) as [string[], string[]];

  // The far corner and the middle show a dependence on both that the two edges hide.
  for (const [column, row] of [
    [columns - 1, rows - 1],
    [columns >> 1, rows >> 1],
  ] as const) {
    for (const [member, value] of membersOf(grid.sceneAt(column, row))) {
      const [inColumn, inRow] = [byColumn.includes(member), byRow.includes(member)];
      if ((inColumn && inRow) || value !== (inRow ? axes[1]![row]! : axes[0]![column]!).get(member))
        return undefined;
    }
  }

  const values = Uint32Array.from(
    [byColumn, byRow].flatMap((varied, axis) =>
      axes[axis]!.flatMap((members) =>
        varied.map((member) =>
          member === LAST_STEP ? members.get(member)! : bitsOfFloat(members.get(member)!),
        ),
      ),
    ),
  );
  const cell = `table[${values.length}u + slot]`;
  const lookUps = (varied: string[], first: number, line: string): [string, string][] =>
    varied.map((member, at) => {
      const word = `table[${first + at}u + ${varied.length}u * (${line})]`;
      return [member, member === LAST_STEP ? word : `bitcast<f32>(${word})`];
    });
  return {
    overrides: new Map([
      ...lookUps(byColumn, 0, `${cell} % ${columns}u`),
      ...lookUps(byRow, columns * byColumn.length, `${cell} / ${columns}u`),
    ]),
    values,
    restrained: edges.flat().some(({ bodies }) => isRestrained(bodies[0]!)),
    maxSteps: Math.max(...axes.flat().map((members) => members.get(LAST_STEP)!)),
  };
}

/** The buffer `table` that the overrides read: the variation's values, and then the cell of each slot. */
export function tableOf({ values }: Variation, cells: Uint32Array): Uint32Array<ArrayBuffer> {
  const table = new Uint32Array(values.length + cells.length);
  table.set(values);
  table.set(cells, values.length);
  return table;
}
