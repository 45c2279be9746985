/** An offscreen target for the renderer, whose pixels can be read. The width must be a multiple of 64. */
export function offscreen(device: GPUDevice, width: number, height: number) {
  const texture = device.createTexture({
    size: { width, height },
    format: 'rgba8unorm',
    usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC,
  });
  return { texture, read: () => readTexture(device, texture) };
}

export async function readTexture(device: GPUDevice, texture: GPUTexture) {
  const { width, height } = texture;
  const buffer = device.createBuffer({
    size: 4 * width * height,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * width }, { width, height });
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const data = new Uint8Array(buffer.getMappedRange()).slice();
  buffer.destroy();
  return { width, height, data };
}
