import { messageOf } from '../../core/errors.ts';
import type { Router } from '../router.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { notify, reportErrors } from '../ui/notices.ts';
import type { Laboratory } from './laboratory.ts';

let laboratory: Promise<Laboratory> | undefined;

/** The laboratory's code is loaded on first use. */
export function loadLaboratory(session: Session, router: Router): Promise<Laboratory> {
  return (laboratory ??= import('./laboratory.ts').then(({ Laboratory }) => new Laboratory(session, router)));
}

/** Connects the Laboratory button, and the part of a link that holds the studies. */
export function connectLaboratory(session: Session, router: Router): void {
  const load = (): Promise<Laboratory> => loadLaboratory(session, router);
  function loadIfLinked(): void {
    if (router.parts.has('study')) load().catch((error: unknown) => notify('problem', messageOf(error)));
  }
  byId('open-laboratory').addEventListener('click', () =>
    reportErrors(load().then((loaded) => loaded.toggle())),
  );
  router.partWriters.set('study', async (scene) =>
    (await laboratory?.catch(() => undefined))?.linkPart(scene),
  );
  router.addEventListener('open', loadIfLinked);
  loadIfLinked();
}
