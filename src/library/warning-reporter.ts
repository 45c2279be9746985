import type { AccuracyCounts } from '../simulation/accuracy/limits.ts';
import { requireFunction } from './arguments.ts';
import type { Options, Warning } from './types.ts';

/** Passes the first warning of each kind to `options.onWarning`, so that a program's loop cannot flood its console. */
export class WarningReporter {
  private readonly onWarning: (warning: Warning) => void;
  private readonly reported = new Set<Warning['kind']>();

  constructor({ onWarning = ({ message }): void => console.warn(`Halftwist: ${message}`) }: Options) {
    requireFunction('options.onWarning', onWarning);
    this.onWarning = onWarning;
  }

  report(warnings: readonly Warning[]): void {
    const unreported = warnings.filter(({ kind }) => !this.reported.has(kind));
    for (const { kind } of unreported) this.reported.add(kind);
    for (const warning of unreported) this.onWarning(warning);
  }

  /** Reports warnings that no setting cures. */
  note(kind: Warning['kind'], ...messages: string[]): void {
    this.report(messages.map((message) => ({ kind, message, settings: {} })));
  }

  unreportedFlags(): (keyof AccuracyCounts)[] {
    return (['stepTooLong', 'roundingLoss'] as const).filter((flag) => !this.reported.has(flag));
  }
}
