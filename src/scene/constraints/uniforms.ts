import type { Vector } from '../fields.ts';
import type { UniformValues } from '../uniform-values.ts';
import type { LinkGroup, Topology } from './topology.ts';

/** `ConstraintParams` in shaders/constraints/parameters.wgsl, which derives these XPBD coefficients. */
function coefficients(
  { springConstant, damping, innerFriction, restLength = -1, breakingStrain = -1 }: LinkGroup,
  dt: number,
  inverseMass: number,
): UniformValues {
  const [spring, damper, friction] = [(springConstant ?? 0) * dt, damping, innerFriction].map(
    (value) => value * dt * inverseMass,
  ) as Vector;
  const compliance = 1 / (1 + spring + damper);
  return {
    ...(springConstant === undefined
      ? { stiffness: 1, damping: 0, compliance: 0 }
      : { stiffness: spring * compliance, damping: damper * compliance, compliance }),
    restLength,
    breakingStrain,
    friction: friction / (1 + friction),
    frictionCompliance: 1 / (1 + friction),
  };
}

/** The members `groups` and `cloth` of `Solver` in shaders/constraints/bindings.wgsl. `inverseMass` is the body's, in 1/kg. */
export function constraintUniforms(
  { solverGroups, sheet, surface, islandSize }: Topology,
  inverseMass: number,
  dt: number,
  wind: Vector,
): UniformValues {
  const { columns, rows, airDrag } = sheet ?? {
    columns: islandSize,
    rows: 1,
    airDrag: surface?.airDrag ?? 0,
  };
  return {
    groups: solverGroups.map((group) => coefficients(group, dt, inverseMass)),
    cloth: { columns, rows, windStep: wind.map((speed) => speed * dt), airDrag: (airDrag * inverseMass) / 4 },
  };
}

/** True if the links have no damping or friction and no air acts on faces, so that a cheaper kernel will do. */
export function isUndamped({ groups, sheet }: Topology): boolean {
  return (
    !sheet?.airDrag && groups.every(({ damping, innerFriction }) => damping === 0 && innerFriction === 0)
  );
}
