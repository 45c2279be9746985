// Runs under Deno, and prints one JSON document.
import { GpuBackend } from '../../src/gpu/backend.ts';
import { openGpu } from '../../src/gpu/device/context.ts';
import { isGenerated } from '../../src/scene/bodies/index.ts';
import { standardSuite } from '../../src/validate/suite.ts';
import { validate } from '../../src/validate/validate.ts';
import { probeMembers } from './members.ts';
import { tour } from './tour.ts';

const asFailure = (error) => ({ failure: error.stack });
const gpu = await openGpu(navigator.gpu);
const compiled = [];
const compile = gpu.device.createShaderModule.bind(gpu.device);
gpu.device.createShaderModule = (descriptor) => {
  compiled.push(descriptor);
  return compile(descriptor);
};
// Deno adds another shader compiler and another implementation of the API, which a few particles test as well as many.
// Every scene, kernel and check stays. `halftwist validate` runs the full counts under Dawn.
const thinned = (body) =>
  isGenerated(body) && body.count < 10_000 ? { ...body, count: Math.ceil(body.count / 8) } : body;
const suite = standardSuite().map(({ scene, ...rest }) => ({
  ...rest,
  scene: { ...scene, bodies: scene.bodies.map(thinned) },
}));
const report = await validate(new GpuBackend(gpu), suite);
const toured = await tour(gpu).catch(asFailure);
gpu.device.createShaderModule = compile;
const members = await probeMembers(
  gpu,
  compiled.map(({ code }) => code),
).catch(asFailure);
console.log(JSON.stringify({ report, toured, compiled, members }));
gpu.device.destroy();
