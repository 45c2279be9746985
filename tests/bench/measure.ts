export interface Rate {
  median: number;
  least: number;
  most: number;
}

export interface Comparison {
  workload: string;
  unit: string;
  peer: string;
  ours: Rate;
  theirs: Rate;
  /** Of each round's two rates, so that a slow spell on the machine cancels. */
  ratio: Rate;
  /** How the peer's result was found to be ours. */
  agreement: string;
  hash: string;
  /** The most that a link is left too long, as a share of its rest length. */
  stretch?: { ours: number; theirs: number };
}

export const ROUNDS = 7;

function summary(values: number[]): Rate {
  const sorted = values.toSorted((one, other) => one - other);
  return { median: sorted[sorted.length >> 1], least: sorted[0], most: sorted.at(-1)! };
}

/** Times the two in turn after a round of warm-up. Each does `work` units, and is waited for on the GPU. */
export async function race(device: GPUDevice, work: number, ours: () => unknown, theirs: () => unknown) {
  const rateOf = async (run: () => unknown): Promise<number> => {
    const began = performance.now();
    await run();
    await device.queue.onSubmittedWorkDone();
    return (1000 * work) / (performance.now() - began);
  };
  const rounds: [number, number][] = [];
  for (let round = 0; round <= ROUNDS; round++) rounds.push([await rateOf(ours), await rateOf(theirs)]);
  rounds.shift();
  return {
    ours: summary(rounds.map(([rate]) => rate)),
    theirs: summary(rounds.map(([, rate]) => rate)),
    ratio: summary(rounds.map(([one, other]) => one / other)),
  };
}

export function requireAgreement(agrees: boolean, finding: string): string {
  if (!agrees) throw new Error(`The peer computes something else, so no speeds are compared: ${finding}.`);
  return finding;
}
