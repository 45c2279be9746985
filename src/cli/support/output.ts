import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../../core/errors.ts';

export const EXIT = { done: 0, failed: 1, badInput: 2, noAdapter: 3 } as const;

/** Control characters in a scene's text could otherwise drive the terminal. */
function withoutControlCharacters(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n]/gu, '\uFFFD');
}

/** Results go to standard output. */
export function print(text: string): void {
  process.stdout.write(`${withoutControlCharacters(text)}\n`);
}

/** Everything else goes to standard error. */
export function printStderr(text: string): void {
  process.stderr.write(`${withoutControlCharacters(text)}\n`);
}

/** A system's error in its own few words, without the code and the call. */
export function reasonOf(error: unknown): string {
  const { errno = 0 } = error as NodeJS.ErrnoException;
  return (
    getSystemErrorMap().get(errno)?.[1].replace('illegal operation on a directory', 'it is a folder') ??
    messageOf(error)
  );
}

export function formatTable(rows: readonly (readonly string[])[]): string {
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

const BAR_WIDTH = 20;
const CLEAR_LINE = '\r\u001B[K';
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
    return `${withoutControlCharacters(note)} ${Math.floor(100 * share)}%${share > 0.01 ? `, about ${Math.ceil(secondsLeft)} s left` : ''}`;
  };
  if (!process.stderr.isTTY) {
    let logged = began;
    return work((share, note) => {
      if (performance.now() - logged < LOG_EVERY_MS) return;
      logged = performance.now();
      printStderr(status(share, note));
    });
  }
  // Drawn by hand: the prompt libraries take over the keyboard, and turn Ctrl-C into a successful exit.
  const draw = (share: number, note?: string): void => {
    const bar = '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    process.stderr.write(
      CLEAR_LINE + `${bar} ${status(share, note)}`.slice(0, (process.stderr.columns || 80) - 1),
    );
  };
  draw(0);
  try {
    return await work(draw);
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}
