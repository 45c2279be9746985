// The `&study=` part of a share link: the laboratory's open tab, and each study's settings.
import * as z from 'zod';
import { InputError, messageOf } from '../../core/errors.ts';
import { changesBetween } from '../../lab/changes.ts';
import { replaced } from '../../scene/edit.ts';
import { LIMITS } from '../../scene/limits.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import { decodeLinkJson, encodeShareCode } from '../share-link.ts';
import { SETTINGS_SCHEMAS, STUDY_KINDS, type Studies } from './study.ts';

export const TABS = [...STUDY_KINDS, 'compare'] as const;
export type Tab = (typeof TABS)[number];

export interface LinkedStudies extends Studies {
  /** Absent while the laboratory is closed. */
  tab?: Tab | undefined;
}

const MAX_CHANGES = 10_000;

/** A study's scene is the link's, with the value at each of these paths replaced, or removed by null. */
const changes = z
  .array(z.tuple([z.array(z.union([z.string(), z.int().min(0)])).max(LIMITS.nesting), z.unknown()]))
  .max(MAX_CHANGES)
  .default([]);
const linkSchema = z.object({
  // A later release may have further tabs.
  tab: z.enum(TABS).optional().catch(undefined),
  sweep: SETTINGS_SCHEMAS.sweep.extend({ changes }).optional(),
  map: SETTINGS_SCHEMAS.map.extend({ changes }).optional(),
  section: SETTINGS_SCHEMAS.section.extend({ changes }).optional(),
  history: SETTINGS_SCHEMAS.history.extend({ changes }).optional(),
});

/** `scene` is the link's own. The code is undefined if there is nothing to say. */
export async function encodeStudies(scene: Scene, studies: LinkedStudies): Promise<string | undefined> {
  const entries = STUDY_KINDS.flatMap((kind) => {
    const study = studies[kind];
    if (!study) return [];
    const differing = changesBetween(scene, study.scene)
      .filter(({ path }) => path[0] !== 'view' || path[1] !== 'camera')
      .map(({ path, after = null }) => [path, after]);
    return [[kind, { ...study.settings, ...(differing.length > 0 && { changes: differing }) }] as const];
  });
  if (!studies.tab && entries.length === 0) return undefined;
  return encodeShareCode({ tab: studies.tab, ...Object.fromEntries(entries) });
}

export async function decodeStudies(scene: Scene, code: string): Promise<LinkedStudies> {
  try {
    if (!/^v\d+\./.test(code)) throw new InputError('The link is damaged or was cut short.');
    const { data, error } = linkSchema.safeParse(await decodeLinkJson(code));
    if (error) throw new InputError(`The link is damaged, at ${error.issues[0]!.path.join('.')}.`);
    const entries = STUDY_KINDS.flatMap((kind) => {
      if (!data[kind]) return [];
      const { changes: differing, ...settings } = data[kind];
      const document = differing.reduce<unknown>(
        (changed, [path, value]) => replaced(changed, path, value ?? undefined),
        scene,
      );
      return [[kind, { scene: document === scene ? scene : parseScene(document), settings }] as const];
    });
    return { tab: data.tab, ...Object.fromEntries(entries) };
  } catch (error) {
    throw new InputError(`The laboratory's settings in this link could not be read. ${messageOf(error)}`);
  }
}
