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
  // From Node 21 there is a `navigator` already, which cannot be assigned to.
  Object.defineProperties(globalThis, {
    self: { configurable: true, value: { requestAnimationFrame: () => 0, cancelAnimationFrame() {} } },
    navigator: {
      configurable: true,
      value: { userAgent: '', gpu: { getPreferredCanvasFormat: () => 'rgba8unorm' } },
    },
  });
  const renderer = new WebGPURenderer({ device, canvas: canvas as unknown as HTMLCanvasElement });
  await renderer.init();
  return renderer;
}
