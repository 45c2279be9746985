import { FieldError, parseField, requireParameterNames } from '../formula/fields.ts';
import { evaluatorOf, Graph } from '../formula/graph.ts';
import { lower } from '../formula/lower.ts';
import { LARGEST_NUMBER } from '../fields.ts';

interface MotionFormulas {
  offset: readonly (string | number)[];
  rotationDeg: readonly (string | number)[];
  parameters: Record<string, number>;
}

/**
 * The function that gives the three components of the offset and then the three angles, at a time in s. It throws a
 * FieldError for a formula that is undefined then.
 */
export function formulasOf(motion: MotionFormulas): (time: number) => number[] {
  const { parameters } = motion;
  const names = Object.keys(parameters);
  requireParameterNames(names);
  const graph = new Graph();
  const paths = (['offset', 'rotationDeg'] as const).flatMap((key) =>
    [0, 1, 2].map((axis) => [key, axis] as const),
  );
  const lowered = paths.map(([key, axis]) =>
    lower(graph, parseField(motion[key][axis]!, ['t', ...names], key, axis)),
  );
  const evaluate = evaluatorOf(lowered.flatMap(({ value, fault }) => [value, fault]));
  return (time) => {
    const results = evaluate((name) => (name === 't' ? time : parameters[name]!));
    return paths.map(([key, axis], at) => {
      const [value, fault] = [results[2 * at]!, results[2 * at + 1]!];
      if (fault === 0 && Math.abs(value) <= LARGEST_NUMBER) return value;
      throw new FieldError(
        [key, axis],
        `found ${JSON.stringify(motion[key][axis])}, which has no finite value at t = ${Number(time.toPrecision(9))} s; allowed: a formula that has one from t = 0 on`,
      );
    });
  };
}
