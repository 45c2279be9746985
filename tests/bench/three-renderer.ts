import { WebGPURenderer } from 'three/webgpu';

/** three.js on a device of ours. It never draws to the stand-in canvas, only to render targets. */
export async function threeRenderer(device: GPUDevice): Promise<WebGPURenderer> {
  const context = { configure() {}, unconfigure() {} };
  const canvas = {
    width: 1,
    height: 1,
    style: {},
    getContext: () => context,
    addEventListener() {},
    removeEventListener() {},
  };
  Object.assign(globalThis, {
    self: { requestAnimationFrame: () => 0, cancelAnimationFrame() {} },
    navigator: { userAgent: '', gpu: { getPreferredCanvasFormat: () => 'rgba8unorm' } },
  });
  const renderer = new WebGPURenderer({ device, canvas: canvas as unknown as HTMLCanvasElement });
  await renderer.init();
  return renderer;
}
