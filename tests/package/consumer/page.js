// A web developer's page: it draws the particles with a pipeline of its own, straight from their buffers.
import { createSimulation } from 'halftwist';

const SIDE = 64;
const CODE = `
@vertex fn place(@location(0) at: vec3f) -> @builtin(position) vec4f { return vec4f(at.xy / ${SIDE / 2}, 0, 1); }
@fragment fn paint() -> @location(0) vec4f { return vec4f(1); }`;

async function litPixels(device, simulation) {
  const { RENDER_ATTACHMENT, COPY_SRC } = GPUTextureUsage;
  const texture = device.createTexture({
    size: [SIDE, SIDE],
    format: 'rgba8unorm',
    usage: RENDER_ATTACHMENT | COPY_SRC,
  });
  const module = device.createShaderModule({ code: CODE });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  for (const { buffer, offset, stride, count } of simulation.positionBuffers()) {
    const attributes = [{ shaderLocation: 0, offset: 0, format: 'float32x3' }];
    pass.setPipeline(
      device.createRenderPipeline({
        layout: 'auto',
        vertex: { module, buffers: [{ arrayStride: stride, attributes }] },
        fragment: { module, targets: [{ format: texture.format }] },
        primitive: { topology: 'point-list' },
      }),
    );
    pass.setVertexBuffer(0, buffer, offset);
    pass.draw(count);
  }
  pass.end();
  const buffer = device.createBuffer({
    size: 4 * SIDE ** 2,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * SIDE }, [SIDE, SIDE]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return [...new Uint32Array(buffer.getMappedRange())].flatMap((pixel, at) =>
    pixel ? [[(at % SIDE) + 0.5 - SIDE / 2, SIDE / 2 - 0.5 - Math.floor(at / SIDE)]] : [],
  );
}

window.fly = async (scene, steps) => {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const simulation = await createSimulation(scene, { device });
  await simulation.step(steps);
  const ids = simulation.positionBuffers().map(({ firstId, count }) => [firstId, count]);
  return { ids, lit: await litPixels(device, simulation), alone: (await createSimulation(scene)).backend };
};
