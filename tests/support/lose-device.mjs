// For `node --import`: destroys the command's device once the working folder has a file that matches LOSE_AFTER.
import { readdirSync } from 'node:fs';
import { globals } from 'webgpu';

const { prototype } = globals.GPUDevice;
const create = Reflect.get(prototype, 'createCommandEncoder');
prototype.createCommandEncoder = function (...parameters) {
  if (readdirSync('.').some((name) => new RegExp(process.env.LOSE_AFTER).test(name))) this.destroy();
  return create.apply(this, parameters);
};
