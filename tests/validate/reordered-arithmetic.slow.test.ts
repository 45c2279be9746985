// Metal's fast maths may regroup any sum. Only the barrier of compensated.wgsl stops it.
import { expect, test } from 'vitest';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { GpuContext } from '../../src/gpu/device/context.ts';
import { oneStep } from '../../src/validate/checks/one-step.ts';
import { ROPES_AT_THE_STRIP } from '../../src/validate/fixtures.ts';
import { gpu, sceneOf } from '../support/backends.ts';
import { intercept } from '../support/spies.ts';

const BARRIER = 'barrier(a.position - b.position, a.opaqueZero)';
/** Each solver's sum for a link after the step, and the worst that a compiler could make of it with the barrier and without. */
const SUMS = {
  iterative: {
    text: 'relativePosition(a, b) + relativeMove',
    guarded: '(relativePosition(a, b) + a.displacement) - b.displacement',
    unguarded: '(a.position + a.displacement) - (b.position + b.displacement)',
  },
  direct: {
    text: 'link.span + (link.lastMove + kick)',
    guarded: '(link.span + kick) + link.lastMove',
  },
};

/** Regroups the sum as far as the shader's barrier allows, after `edit` has had its way with the shader. */
async function passesReordered(linkSolver, edit = (code) => code) {
  const { text, guarded, unguarded } = SUMS[linkSolver];
  let reordered = false;
  intercept(gpu.device, 'createShaderModule', (create, descriptor) => {
    const code = edit(descriptor.code);
    reordered ||= code.includes(text);
    return create({ ...descriptor, code: code.replace(text, code.includes(BARRIER) ? guarded : unguarded) });
  });
  const backend = new GpuBackend(new GpuContext(gpu.device, { borrowed: true }));
  const bodies = [{ ...ROPES_AT_THE_STRIP[0], count: 210, length: 0.3 }];
  const { passed } = await oneStep.run(backend, sceneOf({ linkSolver, forces: { mobius: {} }, bodies }));
  expect(reordered).toBe(true);
  return passed;
}

test.each(['iterative', 'direct'])(
  '%s links pass in any order that a compiler may choose',
  async (linkSolver) => {
    expect(await passesReordered(linkSolver)).toBe(true);
  },
);

test('without the barrier, they would not', async () => {
  expect(await passesReordered('iterative', (code) => code.replace(BARRIER, 'a.position - b.position'))).toBe(
    false,
  );
});
