// A study is one of the laboratory's experiments: a scene and the settings of a sweep, a map, a section or a history.
import * as z from 'zod';
import { LIMITS } from '../../scene/limits.ts';
import type { Scene } from '../../scene/schema.ts';

export const STUDY_KINDS = ['sweep', 'map', 'section', 'history'] as const;
export type StudyKind = (typeof STUDY_KINDS)[number];

const text = z.string().max(LIMITS.formulaCharacters);
/** The total count. It is ignored if the scene generates no particles. */
const launches = z.int().min(0).max(LIMITS.particles);
const sweepAxis = z.object({ path: text, values: z.array(z.number()).min(1).max(LIMITS.sweepValues) });
const range = z.object({ from: z.number(), to: z.number() });
const mapAxes = z.object({ x: range.extend({ path: text }), y: range.extend({ path: text }) });

export const targetSchema = z.object({
  lostAtMost: z.number().min(0).max(1).optional(),
  where: text.optional(),
  flyingIsLost: z.boolean(),
});

export const SETTINGS_SCHEMAS = {
  sweep: sweepAxis.extend({
    second: sweepAxis.optional(),
    launches,
    target: targetSchema.optional(),
    /** The plot that is shown. */
    figure: text.optional(),
  }),
  map: mapAxes.extend({
    size: z.int().min(1).max(LIMITS.mapSide),
    /** Whether the flights record their Lyapunov exponent. */
    lyapunov: z.boolean().optional(),
    colouring: text.optional(),
    /** The axes that the user chose, if the map is a zoom into them. */
    unzoomed: mapAxes.optional(),
  }),
  section: z.object({
    formulas: z.tuple([text, text, text]),
    launches,
    seconds: z.number().positive(),
    zoom: z.tuple([range, range]).optional(),
  }),
  history: z.object({ launches }),
};

export type Settings<Kind extends StudyKind> = z.output<(typeof SETTINGS_SCHEMAS)[Kind]>;

export interface Study<Kind extends StudyKind> {
  scene: Scene;
  settings: Settings<Kind>;
}

export type Studies = { [Kind in StudyKind]?: Study<Kind> | undefined };
