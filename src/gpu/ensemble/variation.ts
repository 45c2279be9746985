import { isRestrained } from '../../scene/bodies/index.ts';
import type { UniformValues } from '../../scene/forces/definition.ts';
import type { Scene } from '../../scene/schema.ts';
import { Clock } from '../../simulation/clock.ts';
import type { SceneGrid } from '../../simulation/ensemble.ts';
import { bodyValues, colliderValues, materialValues, worldValues } from '../particles/uniform-values.ts';

/**
 * How the numbers of a grid's scenes differ from cell to cell. It is found by comparing their uniforms, so a map
 * can vary any field, and a new force or body needs no word here.
 */
export interface Variation {
  /** WGSL expressions by the member that they replace, such as `world.forces.mobius.gm`. */
  members: Map<string, string>;
  /** Each column's values of the members that depend on the column, then each row's. The cells follow it. */
  table: Uint32Array<ArrayBuffer>;
  restrained: boolean;
  /** The table begins with a target. */
  aims: boolean;
  mostSteps: number;
}

/** The one whole number that a map can vary, through dt or the duration. */
const LAST_STEP = 'world.lastStep';

function flatten(value: UniformValues[string], name: string, into: Map<string, number>): void {
  if (typeof value === 'number') into.set(name, value);
  else
    for (const [key, child] of Object.entries(value) as [string, UniformValues[string]][])
      flatten(child, Array.isArray(value) ? `${name}[${key}]` : `${name}.${key}`, into);
}

function membersOf(scene: Scene): Map<string, number> {
  const members = new Map<string, number>();
  flatten(worldValues(scene, new Clock(scene.dt)), 'world', members);
  flatten(materialValues(scene.bodies[0]!), 'material', members);
  flatten(bodyValues(scene.bodies[0]!), 'body', members);
  flatten(scene.colliders.map(colliderValues), 'colliders', members);
  return members;
}

function wordOf(member: string, value: number): number {
  return member === LAST_STEP ? value : new Uint32Array(Float32Array.of(value).buffer)[0]!;
}

/** Nothing if some member depends on both the column and the row, as a plane's normal can. */
export function variationOf(grid: SceneGrid, target: readonly number[] = []): Variation | undefined {
  const { columns, rows } = grid;
  const lines = [
    Array.from({ length: columns }, (_, column) => grid.sceneAt(column, 0)),
    Array.from({ length: rows }, (_, row) => grid.sceneAt(0, row)),
  ];
  const axes = lines.map((scenes) => scenes.map(membersOf));
  const origin = axes[0]![0]!;
  const [byColumn, byRow] = axes.map((axis) =>
    [...origin.keys()].filter((member) => axis.some((members) => members.get(member) !== origin.get(member))),
  ) as [string[], string[]];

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

  const table = Uint32Array.from([
    ...target.map((value) => wordOf('', value)),
    ...[byColumn, byRow].flatMap((varied, axis) =>
      axes[axis]!.flatMap((members) => varied.map((member) => wordOf(member, members.get(member)!))),
    ),
  ]);
  const cell = `table[${table.length}u + slot]`;
  const lookUps = (varied: string[], first: number, line: string): [string, string][] =>
    varied.map((member, at) => {
      const word = `table[${first + at}u + ${varied.length}u * (${line})]`;
      return [member, member === LAST_STEP ? word : `bitcast<f32>(${word})`];
    });
  return {
    members: new Map([
      ...lookUps(
        target.map((_, axis) => `world.aimedAt[${axis}]`),
        0,
        '0u',
      ),
      ...lookUps(byColumn, target.length, `${cell} % ${columns}u`),
      ...lookUps(byRow, target.length + columns * byColumn.length, `${cell} / ${columns}u`),
    ]),
    table,
    aims: target.length > 0,
    restrained: lines.flat().some(({ bodies }) => isRestrained(bodies[0]!)),
    mostSteps: Math.max(...axes.flat().map((members) => members.get(LAST_STEP)!)),
  };
}
