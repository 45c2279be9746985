import { onTestFinished } from 'vitest';

/** Replaces a method until the test ends. `wrapper` gets the original, bound, and then the arguments. */
export function intercept(owner, method: string, wrapper) {
  const original = owner[method];
  owner[method] = function (...parameters) {
    return wrapper(original.bind(this), ...parameters);
  };
  onTestFinished(() => {
    owner[method] = original;
  });
}

/** The buffers made from now on that have not been destroyed. */
export function trackBuffers(device: GPUDevice) {
  const live = new Set<GPUBuffer>();
  intercept(device, 'createBuffer', (create, descriptor) => {
    const buffer = create(descriptor);
    const destroy = buffer.destroy.bind(buffer);
    live.add(buffer);
    buffer.destroy = () => live.delete(buffer) && destroy();
    return buffer;
  });
  return { live, bytes: () => [...live].reduce((sum, { size }) => sum + size, 0) };
}
