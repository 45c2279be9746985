// `startEnergy` is the energy per unit mass with which the present life began, in m²/s².
import type { Accumulated } from '../common/accumulator.ts';

export function restart({ startEnergy }: Accumulated, energy: number): void {
  startEnergy[0] = energy;
}

export function update(): void {}
