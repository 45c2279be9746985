// Safari has read arrays of vec3 as zeros. This checks the host's layouts against the compiler's, member by member.
import { copyOut } from '../../src/gpu/device/readback.ts';
import { reflect } from '../../src/gpu/shaders/reflect.ts';

/** The path and word offset of every scalar in a type. An array gives two elements, which are enough to show its stride. */
function leavesOf(type, path, offset) {
  if (type.fields)
    return Object.entries(type.fields).flatMap(([name, field]) =>
      leavesOf(field.type, `${path}.${name}`, offset + field.offset),
    );
  if (type.elementType) {
    const { elementType, numElements } = type;
    const stride = numElements ? type.size / numElements : elementType.size;
    return [0, 1]
      .slice(0, numElements || 2)
      .flatMap((at) => leavesOf(elementType, `${path}[${at}]`, offset + at * stride));
  }
  const [, columns, rows] = /^mat(\d)x(\d)/.exec(type.type) ?? [];
  const lanes = Number(/^vec(\d)/.exec(type.type)?.[1]);
  const parts = (length, name, stride) =>
    Array.from({ length }, (_, at) =>
      leavesOf({ type: name }, `${path}[${at}]`, offset + at * stride),
    ).flat();
  if (columns) return parts(Number(columns), `vec${rows}`, rows === '2' ? 8 : 16);
  if (lanes) return parts(lanes, 'scalar', 4);
  return [{ path: type.type.startsWith('atomic') ? `atomicLoad(&${path})` : path, word: offset / 4 }];
}

/** The bits of a normal f32, since a subnormal one could be flushed to zero. */
const valueAt = (word) => 0x40000000 + word;

async function misread(gpu, code, { group, binding, size }, leaves) {
  const { device } = gpu;
  const probe = `@group(3) @binding(99) var<storage, read_write> probed: array<u32>;
    @compute @workgroup_size(1) fn probe() {
      ${leaves.map(({ path }, at) => `probed[${at}] = bitcast<u32>(${path});`).join('\n')}
    }`;
  const module = device.createShaderModule({ code: `${code}\n${probe}` });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint: 'probe' } });
  const { UNIFORM, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const usage = UNIFORM | STORAGE | COPY_SRC | COPY_DST;
  const length = Math.max(size / 4, 2 * leaves.at(-1).word) + 1024;
  const [input, source] = [0, 1].map(() => device.createBuffer({ size: 4 * length, usage }));
  device.queue.writeBuffer(
    input,
    0,
    Uint32Array.from({ length }, (_, word) => valueAt(word)),
  );
  const entries = [[], [], [], [{ binding: 99, resource: { buffer: source } }]];
  entries[group].push({ binding, resource: { buffer: input } });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (const [at, own] of entries.entries())
    pass.setBindGroup(at, device.createBindGroup({ layout: pipeline.getBindGroupLayout(at), entries: own }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  const words = new Uint32Array(leaves.length);
  await copyOut(gpu, [{ source, offset: 0, words }]);
  for (const buffer of [input, source]) buffer.destroy();
  return leaves.filter(({ word }, at) => words[at] !== valueAt(word)).map(({ path }) => path);
}

/** Fills every binding of these shaders with distinct values, and has a shader read each member by name. */
export async function probeMembers(gpu, codes) {
  const [seen, probed, wrong] = [new Set(), new Set(), []];
  for (const code of codes) {
    const { uniforms, storages } = reflect(code);
    for (const [name, variable] of Object.entries({ ...uniforms, ...storages })) {
      const leaves = leavesOf(variable.typeDefinition, name, 0);
      const key = JSON.stringify(leaves);
      if (seen.has(key)) continue;
      seen.add(key);
      wrong.push(...(await misread(gpu, code, variable, leaves)));
      for (const { path } of leaves) probed.add(path);
    }
  }
  return { probed: [...probed], wrong };
}
