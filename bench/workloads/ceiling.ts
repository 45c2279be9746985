import type { GpuContext } from '../../src/gpu/device/context.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { fastest, figure, race, ratios, requireAgreement, type Bench, type Row } from '../measure.ts';
import { orbiting } from '../scenes.ts';
import { LONG_BATCH, requireAllMoving, stepping } from './stepping.ts';

/**
 * Floating-point operations in one uneventful step of a free particle. A sum, product, quotient or root is one.
 * Comparisons, selects, `abs`, signs and integer work are none, and so is whatever is unused, worked out twice,
 * or the same at every step. Count again when the shaders change.
 */
const OPERATIONS = {
  'strip.wgsl: distance from the axis, offset and outward': 10,
  'strip.wgsl: normal and height': 10,
  'mobius.wgsl: up, the way to the target and its inverse length': 17,
  'mobius.wgsl: ground, drag and contact': 15,
  'mobius.wgsl: push and potential': 21,
  'verlet.wgsl: kick': 15,
  'step.wgsl: stride, displacement and position': 12,
  'zones.wgsl: distance, leaving and energy': 17,
};

const CHAINS = [4, 8, 12, 16, 32];
const FORMS = {
  'x * a + b': (x: string) => `${x} * a + b`,
  'fma(x, a, b)': (x: string) => `fma(${x}, a, b)`,
};
/** In each chain: so many between two tests of the loop, and so many rounds of it. */
const [UNROLLED, LOOPS] = [16, 32];
const WORKGROUP_SIZE = 128;
/** x ← a x + b. The chains are still far from their fixed point at the end, so a missed link would show. */
const [A, B] = [1 - 2 ** -10, 2 ** -4];

/** A kernel of nothing but independent multiply-adds. Its numbers are uniforms, so none can be folded. */
function multiplyAdds({ device }: GpuContext, threads: number, chains: number, form: keyof typeof FORMS) {
  const names = Array.from({ length: chains }, (_, chain) => `x${chain}`);
  const code = `
    @group(0) @binding(0) var<uniform> numbers: vec2f;
    @group(0) @binding(1) var<storage, read_write> sums: array<f32>;
    @compute @workgroup_size(${WORKGROUP_SIZE}) fn main(@builtin(global_invocation_id) thread: vec3u) {
      let a = numbers.x;
      let b = numbers.y;
      ${names.map((x, chain) => `var ${x} = f32((thread.x & 7u) + ${chain}u);`).join('')}
      for (var round = 0u; round < ${LOOPS}u; round++) {
        ${names
          .map((x) => `${x} = ${FORMS[form](x)};`)
          .join('')
          .repeat(UNROLLED)}
      }
      sums[thread.x] = ${names.join(' + ')};
    }`;
  const { UNIFORM, STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const workgroups = Math.ceil(threads / WORKGROUP_SIZE);
  const numbers = device.createBuffer({ size: 16, usage: UNIFORM | COPY_DST });
  const sums = device.createBuffer({ size: 4 * WORKGROUP_SIZE * workgroups, usage: STORAGE | COPY_SRC });
  device.queue.writeBuffer(numbers, 0, Float32Array.of(A, B));
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const bindGroup = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: [numbers, sums].map((buffer, binding) => ({ binding, resource: { buffer } })),
  });
  return {
    work: 2 * chains * UNROLLED * LOOPS * WORKGROUP_SIZE * workgroups,
    run(): void {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(workgroups);
      pass.end();
      device.queue.submit([encoder.finish()]);
    },
    async check(): Promise<string> {
      const last = device.createBuffer({ size: 4, usage: MAP_READ | COPY_DST });
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(sums, sums.size - 4, last, 0, 4);
      device.queue.submit([encoder.finish()]);
      await last.mapAsync(GPUMapMode.READ);
      const [found] = new Float32Array(last.getMappedRange());
      const [fixed, meanStart] = [B / (1 - A), 7 + (chains - 1) / 2];
      const expected = chains * (fixed + (meanStart - fixed) * A ** (UNROLLED * LOOPS));
      return requireAgreement(
        Math.abs(found / expected - 1) < 1e-4,
        `the last thread's chains sum to ${found.toFixed(2)}, and their closed form to ${expected.toFixed(2)}`,
      );
    },
  };
}

export async function* ceilingRows({ backend, count }: Bench): AsyncGenerator<Row> {
  const { gpu, hardware } = backend;
  const kinds = CHAINS.flatMap((chains) =>
    Object.keys(FORMS).map((form) => [chains, form as keyof typeof FORMS] as const),
  );
  const trials = kinds.map((kind) => multiplyAdds(gpu, hardware ? count : count >> 4, ...kind));
  const [chains, form] = kinds[await fastest(gpu, trials)];
  const ceiling = multiplyAdds(gpu, hardware ? count : count >> 2, chains, form);

  const operations = Object.values(OPERATIONS).reduce((sum, part) => sum + part);
  const ours = await backend.create(orbiting(count));
  const counted = { ...stepping(ours, LONG_BATCH), work: count * LONG_BATCH * operations };
  const { rates, findings } = await race(gpu, [counted, ceiling], async () => ({
    checked: await ceiling.check(),
    hash: await stateHash(ours),
  }));
  await requireAllMoving(ours);
  ours.dispose();
  const shares = ratios(rates[0], rates[1]).map((share) => 100 * share);
  yield {
    workload: `${count} free particles against the arithmetic ceiling, ${LONG_BATCH} steps a batch`,
    figures: [
      figure(`Halftwist, at ${operations} a step`, 'operations/s', rates[0]),
      figure(`${chains} chains of ${form}`, 'operations/s', rates[1]),
      figure('share of the ceiling', '%', shares, { atLeast: hardware ? 60 : 20 }),
    ],
    ...findings,
  };
}
