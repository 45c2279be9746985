import type { Backend } from '../simulation/backend.ts';
import { cpuEnsembleRunner } from './ensemble/runner.ts';
import { CpuSimulation } from './simulation.ts';

export const cpuBackend: Backend = {
  kind: 'cpu',
  adapter: 'f64 reference',
  hardware: false,
  create: async (scene) => new CpuSimulation(scene),
  ensembleRunner: async () => cpuEnsembleRunner,
};
