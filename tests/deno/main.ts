// Runs under Deno, and prints one JSON document.
import { GpuBackend } from '../../src/gpu/backend.ts';
import { openGpu } from '../../src/gpu/device/context.ts';
import { validate } from '../../src/validate/validate.ts';
import { probeMembers } from './members.ts';
import { shortSuite } from './suite.ts';
import { tour } from './tour.ts';

const asFailure = (error) => ({ failure: error.stack });
const gpu = await openGpu(navigator.gpu);
const compiled = [];
const compile = gpu.device.createShaderModule.bind(gpu.device);
gpu.device.createShaderModule = (descriptor) => {
  compiled.push(descriptor);
  return compile(descriptor);
};
const report = await validate(new GpuBackend(gpu), shortSuite());
const toured = await tour(gpu).catch(asFailure);
gpu.device.createShaderModule = compile;
const members = await probeMembers(
  gpu,
  compiled.map(({ code }) => code),
).catch(asFailure);
console.log(JSON.stringify({ report, toured, compiled, members }));
gpu.device.destroy();
