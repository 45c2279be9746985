import * as z from 'zod';
import { choice, quantity } from './fields.ts';
import type { Forces } from './forces/index.ts';
import { observablesOf, type Observables } from './formula/observable.ts';
import { LIMITS } from './limits.ts';

/** A name of this form needs no quoting in any file, and no spreadsheet takes it for a formula. */
export const PLAIN_NAME = /^\p{L}(?:[\p{L}\d_ -]{0,30}[\p{L}\d])?$/u;

/** An event's name within a column's heading or a condition. */
export function eventKey(name: string): string {
  return `event_${name.replaceAll(/[ -]/g, '_')}`;
}

const eventSchema = z
  .strictObject({
    name: z.string().meta({ title: 'Name', description: 'What sweeps, maps and files call this ending.' }),
    when: z.string().meta({
      title: 'When',
      formula: true,
      description: 'The condition that ends a flight, as a formula such as `y > 2`.',
    }),
    fate: choice(['escaped', 'landed'], { title: 'Fate', description: 'The fate that the flight gets.' }),
  })
  .meta({ title: 'Event', description: 'An ending of your own.' });

export type FlightEvent = z.output<typeof eventSchema>;

function refuseBadNames(events: FlightEvent[], context: z.RefinementCtx): void {
  const keys = events.map(({ name }) => eventKey(name));
  for (const [index, { name }] of events.entries())
    if (!PLAIN_NAME.test(name) || keys.indexOf(keys[index]!) < index)
      context.addIssue({
        code: 'custom',
        path: [index, 'name'],
        message: `found ${JSON.stringify(name.slice(0, 40))}; allowed: up to 32 letters, digits, spaces, - and _ that begin with a letter, and name no other event`,
      });
}

export const fatesSchema = z
  .strictObject({
    escapeRadius: quantity(
      200,
      { min: 0 },
      {
        title: 'Escape radius',
        unit: 'm',
        slider: [50, 600],
        description: 'Beyond it, a particle that moves outward with positive energy has escaped.',
      },
    ),
    after: choice(['stop', 'continue', 'respawn'], {
      title: 'Afterwards',
      description: 'What a particle without links does once it has landed or escaped.',
    }),
    events: z.array(eventSchema).max(LIMITS.events).superRefine(refuseBadNames).optional().meta({
      title: 'Events',
      description: 'Conditions that end a flight under a name, beside landings and escapes.',
    }),
  })
  .meta({
    title: 'Fates',
    description: 'Turns on the detection of landings and escapes. Without it, nothing lands or escapes.',
  });

interface WithFates {
  fates?: z.output<typeof fatesSchema> | undefined;
}

/** A flight's `event` column counts these from 1, and is 0 for none. */
export function eventsOf({ fates }: WithFates): FlightEvent[] {
  return fates?.events ?? [];
}

export function eventNamesOf(scene: WithFates): string[] {
  return eventsOf(scene).map(({ name }) => name);
}

/** Undefined in a scene without events. */
export function eventConditionsOf(scene: WithFates & { forces: Forces }): Observables | undefined {
  const conditions = eventsOf(scene).map(({ when }) => when);
  if (conditions.length === 0) return undefined;
  return observablesOf(conditions, scene.forces, (index) => ['fates', 'events', index, 'when']);
}
