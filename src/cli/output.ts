import { progress } from '@clack/prompts';

export const EXIT = { done: 0, failed: 1, badInput: 2, noAdapter: 3 } as const;

/** Control characters in a scene's text could otherwise drive the terminal. */
function inert(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n]/gu, '\uFFFD');
}

/** Results go to standard output. */
export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`);
}

/** Everything else goes to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

export function table(rows: readonly (readonly string[])[]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

const BAR_STEPS = 1000;
/** Where standard error is a log, a line this often shows that the work goes on. */
const LOG_EVERY_MS = 10_000;

/** Runs `work` under a progress bar on a terminal, or with an occasional line elsewhere. */
export async function withProgress<Result>(
  label: string,
  work: (report: (share: number, note?: string) => void) => Promise<Result>,
): Promise<Result> {
  const began = performance.now();
  const status = (share: number, note = label): string => {
    const secondsLeft = ((performance.now() - began) / 1000) * (1 / share - 1);
    return `${inert(note)} ${Math.floor(100 * share)}%${share > 0.01 ? `, about ${Math.ceil(secondsLeft)} s left` : ''}`;
  };
  if (!process.stderr.isTTY) {
    let logged = began;
    return work((share, note) => {
      if (performance.now() - logged < LOG_EVERY_MS) return;
      logged = performance.now();
      tell(status(share, note));
    });
  }
  const bar = progress({ output: process.stderr, max: BAR_STEPS, size: 24, withGuide: false });
  let shown = 0;
  bar.start(label);
  try {
    return await work((share, note) => {
      const reached = Math.round(share * BAR_STEPS);
      bar.advance(reached - shown, status(share, note));
      shown = reached;
    });
  } finally {
    bar.clear();
  }
}
