import type { Router } from '../router.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { reportErrors } from '../ui/notices.ts';

/** Connects the Laboratory button. The laboratory's code is loaded on first use. */
export function connectLaboratory(session: Session, router: Router): void {
  let laboratory: Promise<() => void> | undefined;
  byId('open-laboratory').addEventListener('click', () => {
    laboratory ??= import('./laboratory.ts').then(({ buildLaboratory }) => buildLaboratory(session, router));
    reportErrors(laboratory.then((toggle) => toggle()));
  });
}
