import type { Miss } from './check.ts';
import type { Finding, Report } from './validate.ts';

function describeMiss({ id, quantity, error, tolerance, unit }: Miss): string {
  if (unit === '') return `particle ${id}, whose ${quantity} ${error > 0 ? 'differs' : 'agrees'}`;
  return `particle ${id}, ${quantity} off by ${error.toExponential(1)} ${unit} (tolerance ${tolerance.toExponential(1)})`;
}

export function describeFinding({ passed, scene, check, summary, worst }: Finding): string {
  const details = worst ? [summary, `worst: ${describeMiss(worst)}`] : [summary];
  return [`${passed ? 'ok  ' : 'FAIL'}  ${scene}: ${check}`, ...details].join('\n      ');
}

export function describeVerdict({ adapter, passed, findings }: Report): string {
  if (passed) return `${adapter} agrees with the CPU reference in all ${findings.length} checks.`;
  return `${adapter} FAILED ${findings.filter((finding) => !finding.passed).length} of ${findings.length} checks.`;
}
