import {
  bodyChannel,
  colourOfChannel,
  colouringOf,
  legendOf,
  MAX_BODY_COLOURS,
  type ChannelReading,
  type LegendEntry,
} from '../../render/palettes.ts';
import { bodySize, exitOf } from '../../scene/bodies/index.ts';
import { eventNamesOf } from '../../scene/fates.ts';
import type { Scene } from '../../scene/schema.ts';
import { entryLabel } from './wording.ts';

const UNITS: Record<string, string> = { speed: ' m/s', lyapunov: '/s' };
/** A particle that respawns keeps the colour of its first fate. */
const FIRST_FATES = ['on its first flight', 'first landed', 'first escaped'];

export interface LegendClass extends LegendEntry {
  /** The particles that are drawn in this colour, or on a ramp nearest to it. Strain belongs to links, and has no count. */
  count?: number | undefined;
}

/** The classes that the page's legend shows, with their counts if a reading of this colouring is given. */
export function legendClassesOf(scene: Scene, reading?: ChannelReading): LegendClass[] {
  const { bodies, view, fates } = scene;
  const [colouring, channels] = [colouringOf(scene), legendOf(view, eventNamesOf(scene))];
  if (colouring === 'body')
    return bodies.slice(0, MAX_BODY_COLOURS).map((body, index) => ({
      label: entryLabel(scene, ['bodies', index]),
      colour: colourOfChannel(channels, bodyChannel(index, bodies.length)),
      count: bodySize(body) > 1 && !body.hidden ? bodySize(body) : undefined,
    }));
  const counts = reading?.colouring === colouring && colouring !== 'strain' ? reading.values : [];
  const host = scene.forces.mobius ? 'the strip' : 'the attractors';
  const labels =
    colouring === 'detached'
      ? [`bound to ${host}`, `leaves ${host}`]
      : colouring === 'fate' && fates?.after === 'respawn' && FIRST_FATES;
  const someLackExits = bodies.some((body) => !exitOf(body, 0));
  return channels.flatMap(({ label, colour }, channel) =>
    label && (label !== 'no exit' || someLackExits)
      ? {
          label: labels ? labels[channel]! : label + (UNITS[colouring] ?? ''),
          colour,
          count: counts[channel],
        }
      : [],
  );
}
