import type { Backend } from '../simulation/simulation.ts';
import { cpuFlyer } from './flyer.ts';
import { CpuSimulation } from './simulation.ts';

export const cpuBackend: Backend = {
  kind: 'cpu',
  adapter: 'f64 reference',
  hardware: false,
  create: async (scene) => new CpuSimulation(scene),
  flyer: async () => cpuFlyer,
};
