import { printStderr, withoutControlCharacters } from './output.ts';

const BAR_WIDTH = 20;
const CLEAR_LINE = '\r\u001B[K';
/** The interval between progress lines when standard error is not a terminal. */
const LOG_EVERY_MS = 10_000;

/** Runs `work` under a progress bar on a terminal, or with an occasional line elsewhere. */
export async function withProgress<Result>(
  label: string,
  work: (onProgress: (fraction: number, note?: string) => void) => Promise<Result>,
): Promise<Result> {
  const startTime = performance.now();
  const status = (fraction: number, note = label): string => {
    const secondsLeft = ((performance.now() - startTime) / 1000) * (1 / fraction - 1);
    return `${withoutControlCharacters(note)} ${Math.floor(100 * fraction)}%${fraction > 0.01 ? `, about ${Math.ceil(secondsLeft)} s left` : ''}`;
  };
  if (!process.stderr.isTTY) {
    let lastLogTime = startTime;
    return work((fraction, note) => {
      if (performance.now() - lastLogTime < LOG_EVERY_MS) return;
      lastLogTime = performance.now();
      printStderr(status(fraction, note));
    });
  }
  // The bar is drawn by hand, since prompt libraries take over the keyboard and turn Ctrl-C into a successful exit.
  const draw = (fraction: number, note?: string): void => {
    const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    process.stderr.write(
      CLEAR_LINE + `${bar} ${status(fraction, note)}`.slice(0, (process.stderr.columns || 80) - 1),
    );
  };
  draw(0);
  try {
    return await work(draw);
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}
