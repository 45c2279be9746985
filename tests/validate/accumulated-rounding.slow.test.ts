import { expect, test } from 'vitest';
import { withSettings } from '../../src/scene/edit.ts';
import { oneStepAfter } from '../../src/validate/checks/one-step.ts';
import { describeVerdict } from '../../src/validate/report.ts';
import { standardSuite } from '../../src/validate/standard-suite.ts';
import { suiteFor } from '../../src/validate/suite.ts';
import { validate } from '../../src/validate/validate.ts';
import { gpuBackend, point, sceneOf } from '../support/backends.ts';

test.each([0.01, 1])(
  'a particle that stands still for %s s fails, and passes in extended precision',
  async (duration) => {
    const scene = sceneOf({ dt: 1e-4, duration, bodies: point([300, 0, 0], [0.1, 0, 0]) });
    const verdictOf = async (tried) => describeVerdict(await validate(gpuBackend, suiteFor('slow', tried)));
    expect(await verdictOf(scene)).toMatch(/FAILED.*Set precision = extended/);
    expect(await verdictOf(withSettings(scene, ['precision=extended']))).toContain(
      'agrees with the CPU reference in all 5',
    );
  },
);

test('links far from the origin pass one step in extended precision', async () => {
  const bodies = [{ type: 'rope', particles: 5, from: [900, 0, 0], to: [901, 0, 0], endVelocity: [0, 1, 0] }];
  const result = await oneStepAfter([300]).run(gpuBackend, sceneOf({ precision: 'extended', bodies }));
  expect(result).toMatchObject({ passed: true });
});

test('the standard suite finds a GPU that drops the compensation of positions, or of velocities', async () => {
  const [{ scene, checks }] = standardSuite().filter(({ name }) => name === 'extended precision');
  // Single precision without its flags stands for a compiler that has optimised the compensation away.
  const uncompensated = {
    async create(extended) {
      const single = await gpuBackend.create({ ...extended, precision: 'single' });
      return new Proxy(single, {
        get(target, key) {
          if (key === 'scene') return extended;
          if (key === 'countFates') return async () => ({ ...(await target.countFates()), roundingLoss: 0 });
          return typeof target[key] === 'function' ? target[key].bind(target) : target[key];
        },
      });
    },
  };
  expect(await checks[0].run(gpuBackend, scene)).toMatchObject({ passed: true });
  expect((await checks[0].run(uncompensated, scene)).summary).toContain('2 beyond tolerance');
});
