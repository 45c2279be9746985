import { BODY_PRESETS } from './bodies.ts';
import { COLLIDER_PRESETS } from './colliders.ts';
import { FORCE_PRESETS } from './forces.ts';

/** What the Add menu offers, under each of its headings. */
export const PRESETS = { Bodies: BODY_PRESETS, Colliders: COLLIDER_PRESETS, Forces: FORCE_PRESETS };
