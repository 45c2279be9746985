import { WebGPURenderer } from 'three/webgpu';

/** Starts three.js on the given device. The canvas is a stub, so it can draw only to render targets. */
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
  // three.js reads these browser globals. From Node 21 `navigator` exists and has no setter, so it is redefined.
  if (!('requestAnimationFrame' in globalThis))
    Object.defineProperties(globalThis, {
      self: {
        configurable: true,
        value: { performance, requestAnimationFrame: () => 0, cancelAnimationFrame() {} },
      },
      navigator: {
        configurable: true,
        value: { userAgent: '', gpu: { getPreferredCanvasFormat: () => 'rgba8unorm' } },
      },
    });
  const renderer = new WebGPURenderer({ device, canvas: canvas as unknown as HTMLCanvasElement });
  await renderer.init();
  return renderer;
}
