// Random scenes generated from the JSON Schema, so that a new field is covered with no change here.
import fc from 'fast-check';
import { definitionOf } from '../../src/scene/bodies/index.ts';
import { InputError } from '../../src/core/errors.ts';
import { sceneJsonSchema } from '../../src/scene/json-schema.ts';
import { parseScene } from '../../src/scene/parse.ts';

/** Upper bounds for the fields that set the amount of work. Each is always given, since its default is large. */
const SIZES = { count: 40, particles: 8, particlesPerRope: 6, columns: 5, rows: 5, iterations: 3 };
const POINTS = 4;
const EXTREMES = [0, 1e-38, 1e-20, 1e-6, 1e6, 1e19, 1e38].flatMap((size) => [size, 0 - size]);

function number(field, extreme: boolean) {
  const { minimum = -1e38, exclusiveMinimum, maximum, slider, default: initial } = field;
  const isAllowed = (value) => value >= minimum && value <= maximum && !(value <= exclusiveMinimum);
  const reach = Math.max(5, 2 * Math.abs(initial ?? 0));
  const [from, to] = slider ?? [Math.max(minimum, exclusiveMinimum ?? -reach), Math.min(maximum, reach)];
  const usual = fc
    .integer({ min: 0, max: 1000 })
    .map((thousandths) => from + ((to - from) * thousandths) / 1000)
    .filter(isAllowed);
  const extremes = EXTREMES.filter(isAllowed);
  return extreme
    ? fc.oneof(usual, usual, usual, fc.constantFrom(...(extremes.length > 0 ? extremes : [minimum, maximum])))
    : usual;
}

/** Random text would never be a formula. */
function customForce(field, extreme: boolean) {
  return fc.record(
    {
      potential: fc.constantFrom('0', 'k*r^2', 'k*cos(x - t)', '-k/sqrt(1 + r^2)'),
      acceleration: fc.constantFrom([0, 0, 0], ['k*vy', '-k*vx', 0]),
      parameters: fc.record(
        { k: number(field.properties.parameters.additionalProperties, extreme) },
        { noNullPrototype: true },
      ),
    },
    { noNullPrototype: true },
  );
}

/** The fields that hold formulas, or names that those use. */
const FORMULA_FIELDS = {
  position: fc.constantFrom([0, 0, 3], ['a', '2*b', 'a*b'], ['25*cos(a)', '25*sin(a)', 'b']),
  velocity: fc.constantFrom([0, 0, 0], ['-y/9', 'x/9', 'sqrt(b)'], [1, 'sqrt(abs(potential))', 0]),
  parameters: fc.constant({ a: 1, b: 0.5 }),
  uniformSpread: fc.constant({ a: 3 }),
  normalSpread: fc.constant({ b: 1 }),
  when: fc.constantFrom('x > 3', 'vz < -1 && t > 0.05', 'energy > 40'),
  colorFormula: fc.constantFrom('vx', 'energy'),
};

/** The fields whose values must suit one another, or that would make a body large. */
const CHOICES = {
  motion: fc.constantFrom(
    { offset: ['3*tanh(t)', 0, 'sin(t)'] },
    {
      keyframes: [
        { time: 0, rotationDeg: [0, 0, 0] },
        { time: 1, rotationDeg: [10, 0, 40] },
      ],
    },
  ),
  vertices: fc.constant([
    [0, 0, 0],
    [1, 0, 0],
    [1, 1, 0.2],
    [0, 1, 0],
    [2, 0.5, 0.5],
  ]),
  faces: fc.constant([
    [0, 1, 2, 3],
    [1, 4, 2],
  ]),
  rate: fc.constantFrom(7, 30),
  lifetime: fc.constantFrom(0.1, 1),
};
/** A mesh's optional lists, and its file. */
const LEFT_OUT = ['file', 'uvs', 'uvFaces', 'groups', 'pinnedGroups', 'pinnedRegions'];

function anyOf(field, key: string, extreme: boolean) {
  if (key in CHOICES) return CHOICES[key];
  if (field.formula || field.additionalProperties) return FORMULA_FIELDS[key];
  if (key === 'name' && !field.maxLength) return fc.constantFrom('north', 'the south', 'west-2');
  if (key === 'custom') return customForce(field, extreme);
  const within = (part, name = key) => anyOf(part, name, extreme);
  const forms = field.oneOf ?? field.anyOf?.map((form) => ({ ...form, slider: field.slider }));
  if (forms) return fc.oneof(...forms.map((form) => within(form)));
  if (field.const !== undefined) return fc.constant(field.const);
  if (field.enum) return fc.constantFrom(...field.enum);
  if (field.prefixItems) return fc.tuple(...field.prefixItems.map((part) => within(part)));
  if (field.type === 'number') return number(field, extreme);
  if (field.type === 'integer')
    return fc.integer({
      min: field.minimum,
      max: SIZES[key] ?? (key === 'seed' ? field.maximum : POINTS - 1),
    });
  if (field.type === 'boolean') return fc.boolean();
  if (field.type === 'string') return fc.string({ unit: 'binary', minLength: 1 });
  if (field.type === 'array') {
    const length = ['positions', 'velocities', 'mass'].includes(key) ? POINTS : undefined;
    return fc.uniqueArray(within({ slider: field.slider, ...field.items }), {
      minLength: length ?? field.minItems ?? Number(key === 'bodies'),
      maxLength: length ?? Math.min(field.maxItems ?? 3, 3),
    });
  }
  const fields = Object.entries(field.properties)
    .filter(([name]) => !LEFT_OUT.includes(name))
    .map(([name, part]) => [name, within(part, name)]);
  const sizes = Object.keys(field.properties).filter(
    (name) => name in SIZES || name === 'parameters' || (name in CHOICES && name !== 'motion'),
  );
  return fc.record(Object.fromEntries(fields), {
    requiredKeys: [...(field.required ?? []), ...sizes],
    noNullPrototype: true,
  });
}

function accepted(document) {
  const strip = document.bodies.some((body) => definitionOf(body).requires?.force === 'mobius')
    ? { mobius: {} }
    : {};
  try {
    return parseScene({ ...document, forces: { ...strip, ...document.forces } });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** A small valid scene. Its numbers lie on the panel's sliders, or if `extreme` anywhere that is allowed. */
export function anyScene(extreme = false) {
  return fc.noBias(anyOf(sceneJsonSchema(), '', extreme).map(accepted).filter(Boolean));
}
