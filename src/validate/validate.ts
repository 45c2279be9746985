import { InputError, messageOf } from '../core/errors.ts';
import { particleCount } from '../scene/bodies/index.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend } from '../simulation/backend.ts';
import { notApplicable, type Check, type CheckResult } from './check.ts';
import type { ValidationCase } from './suite.ts';

/** One check's result on one scene. `validate --json` prints these keys, and those of Report. */
export interface Finding extends CheckResult {
  scene: string;
  check: string;
}

export interface Report {
  adapter: string;
  passed: boolean;
  findings: Finding[];
}

export interface Listeners {
  onProgress?: (fraction: number, note: string) => void;
  onFinding?: (finding: Finding) => void;
}

/** A check that throws has failed, unless the scene itself is refused. */
async function runCheck(check: Check, backend: Backend, scene: Scene): Promise<CheckResult> {
  if (particleCount(scene.bodies) === 0) return notApplicable('the scene has no particles');
  try {
    return await check.run(backend, scene);
  } catch (error) {
    if (error instanceof InputError) throw error;
    return { passed: false, summary: messageOf(error) };
  }
}

/** Checks a backend against the CPU reference. */
export async function validate(
  backend: Backend,
  suite: readonly ValidationCase[],
  listeners: Listeners = {},
): Promise<Report> {
  const runs = suite.flatMap(({ name, scene, checks }) => checks.map((check) => ({ name, scene, check })));
  const findings: Finding[] = [];
  for (const { name, scene, check } of runs) {
    listeners.onProgress?.(findings.length / runs.length, `${name}: ${check.name}`);
    const result = await runCheck(check, backend, scene);
    const finding = { scene: name, check: check.name, ...result };
    findings.push(finding);
    listeners.onFinding?.(finding);
  }
  return { adapter: backend.adapter, passed: findings.every(({ passed }) => passed), findings };
}
