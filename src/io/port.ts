// The Möbius field as source code for a game, in C# or GLSL. No text from the scene goes into it, only numbers.
import { InputError } from '../core/errors.ts';
import type { FieldSample } from '../lab/field-samples.ts';
import type { Mobius } from '../scene/forces/mobius.ts';
import type { Scene } from '../scene/schema.ts';
import { formatFloat32 } from './write/csv.ts';

export const PORT_EXTENSIONS = ['.cs', '.glsl'];

export function requireMobius({ forces }: Scene): Mobius {
  if (forces.mobius) return forces.mobius;
  throw new InputError(
    'forces.mobius: found nothing; allowed: a scene with the Möbius field, which is what the code computes',
  );
}

/** Each constant's name in the code, its field and its meaning. */
const CONSTANTS: [string, Exclude<keyof Mobius, 'law'>, string][] = [
  ['TOR_GRAVITY_COEF', 'gm', 'm^3/s^2'],
  ['GO_HOME_COEF', 'hookeRate', '1/s^2'],
  ['RADIUS', 'radius', 'm'],
  ['HALF_WIDTH', 'halfWidth', 'm'],
  ['TARGET_HEIGHT', 'targetHeight', 'm'],
  ['SURFACE_GRAVITY', 'surfaceGravity', 'm/s^2'],
  ['CONTACT_HEIGHT', 'contactHeight', 'm'],
  ['GROUND_RATE', 'groundRate', '1/s^2'],
  ['SURFACE_DRAG', 'surfaceDrag', '1/s'],
];

const HEADING = `// The gravity field of a Moebius strip, as tuned in Halftwist. Z is up, and the strip circles the Z axis.
// Units are metres and seconds. In an engine with Y up, swap Y and Z in the arguments and in the result.
`;

/** The field in GLSL, with only the words that `asCSharp` translates. */
function fieldCode(law: Mobius['law']): string {
  const pull = law === 'newton' ? 'TOR_GRAVITY_COEF / (range * range * range)' : 'GO_HOME_COEF';
  return `// The acceleration of a particle, in m/s^2.
vec3 mobiusAcceleration(vec3 position, vec3 velocity) {
    float fromAxis = sqrt(position.x * position.x + position.y * position.y);
    vec3 outward = fromAxis > 0.0 ? vec3(position.x, position.y, 0.0) / fromAxis : vec3(1.0, 0.0, 0.0);
    // The normal tips by half the azimuth. Half-angle identities give it, since a GPU's sine is too coarse for the ground.
    float cosine = outward.x >= 0.0 ? 1.0 + outward.x : outward.y;
    float sine = outward.x >= 0.0 ? outward.y : 1.0 - outward.x;
    vec3 normal = (outward * cosine - vec3(0.0, 0.0, sine)) / sqrt(cosine * cosine + sine * sine);
    vec3 offset = position - outward * RADIUS;
    float side = dot(offset, normal);
    vec3 up = normal * (side > 0.0 ? 1.0 : side < 0.0 ? -1.0 : 0.0);
    float height = abs(side);

    // Outside the torus around the strip, a point above the nearer face attracts.
    if (dot(offset, offset) > HALF_WIDTH * HALF_WIDTH) {
        vec3 toTarget = up * TARGET_HEIGHT - offset;
${law === 'newton' ? '        float range = sqrt(dot(toTarget, toTarget));\n' : ''}        return toTarget * (${pull});
    }
    // Inside it, the strip pulls evenly. Its ground is a spring, and its drag fades with height.
    if (height < CONTACT_HEIGHT) {
        return up * (GROUND_RATE * (CONTACT_HEIGHT - height) - SURFACE_GRAVITY) - velocity * SURFACE_DRAG;
    }
    float fade = 1.0 - height / HALF_WIDTH;
    return up * -SURFACE_GRAVITY - velocity * (SURFACE_DRAG * fade * fade * fade * fade);
}

// The greatest error over the samples, relative to 1 m/s^2 plus the acceleration. A correct port gives under 0.001.
float mobiusSampleError() {
    float worst = 0.0;
    for (int row = 0; row < SAMPLE_COUNT; row++) {
        vec3 expected = SAMPLES[3 * row + 2];
        vec3 error = mobiusAcceleration(SAMPLES[3 * row], SAMPLES[3 * row + 1]) - expected;
        worst = max(worst, sqrt(dot(error, error)) / (1.0 + sqrt(dot(expected, expected))));
    }
    return worst;
}
`;
}

function literal(value: number): string {
  return formatFloat32(Math.fround(value)).replace(/^(-?\d+)(?=e|$)/, '$1.0');
}

function glslOf(mobius: Mobius, samples: readonly FieldSample[]): string {
  const constants = CONSTANTS.map(
    ([name, key, unit]) => `const float ${name} = ${literal(mobius[key])}; // ${key}, in ${unit}`,
  );
  const rows = samples.map(
    (sample) => `    ${sample.map((vector) => `vec3(${vector.map(literal).join(', ')})`).join(', ')}`,
  );
  return `${constants.join('\n')}

// Samples to check a port against: a position, a velocity and the acceleration there, from Halftwist's f64 reference.
const int SAMPLE_COUNT = ${samples.length};
const vec3 SAMPLES[${3 * samples.length}] = vec3[](
${rows.join(',\n')}
);

${fieldCode(mobius.law)}`;
}

function asCSharp(glsl: string): string {
  const line = (text: string): string => {
    const [code, ...comment] = text.split('//');
    const translated = code!
      .replace(/^const vec3 SAMPLES.*/, 'public static readonly Vector3[] SAMPLES = {')
      .replace(/^\);/, '};')
      .replace(/^const /, 'public const ')
      .replace(/^(vec3|float) mobius/, 'public static $1 ')
      .replace(' mobiusAcceleration', ' Acceleration')
      .replaceAll(/\d\.\d+(e[+-]\d+)?/g, '$&f')
      .replaceAll('vec3(', 'new Vector3(')
      .replaceAll('vec3', 'Vector3')
      .replaceAll('dot(', 'Vector3.Dot(')
      .replaceAll(/\b(sqrt|abs|max)\(/g, (call) => `MathF.${call[0]!.toUpperCase()}${call.slice(1)}`)
      .replaceAll(/\.[xy]\b/g, (component) => component.toUpperCase());
    return text && `    ${[translated, ...comment].join('//')}`;
  };
  return `using System;\nusing System.Numerics;\n\npublic static class MobiusField {\n${glsl.split('\n').map(line).join('\n')}}\n`;
}

export function portSource(extension: string, mobius: Mobius, samples: readonly FieldSample[]): string {
  const glsl = glslOf(mobius, samples);
  return `${HEADING}\n${extension === '.cs' ? asCSharp(glsl) : glsl}`;
}
