import {
  bodyChannel,
  colourOfChannel,
  colouringOf,
  legendOf,
  MAX_BODY_COLOURS,
  type LegendEntry,
} from '../render/palettes.ts';
import { exitOf, type Body } from '../scene/bodies/index.ts';
import { eventNamesOf } from '../scene/fates.ts';
import type { Scene } from '../scene/schema.ts';

const UNITS: Record<string, string> = { speed: ' m/s', lyapunov: '/s' };
/** A particle that respawns keeps the colour of its first fate. */
const FIRST_FATES = ['on its first flight', 'first landed', 'first escaped'];

/** What each colour of a scene's picture means. `index` is the colour's channel or, when colouring by body, its body. */
export function legendEntriesOf(
  scene: Scene,
  labelOf: (body: Body, index: number) => string,
): (LegendEntry & { index: number })[] {
  const { bodies, view, fates, forces } = scene;
  const [colouring, channels] = [colouringOf(scene), legendOf(view, eventNamesOf(scene))];
  if (colouring === 'body')
    return bodies.slice(0, MAX_BODY_COLOURS).map((body, index) => ({
      index,
      label: labelOf(body, index),
      colour: colourOfChannel(channels, bodyChannel(index, bodies.length)),
    }));
  const host = forces.mobius ? 'the strip' : 'the attractors';
  const ownLabels: Record<string, string[] | false> = {
    detached: [`bound to ${host}`, `leaves ${host}`],
    fate: fates?.after === 'respawn' && FIRST_FATES,
  };
  const labels = ownLabels[colouring] || channels.map(({ label }) => label + (UNITS[colouring] ?? ''));
  const someLackExits = bodies.some((body) => !exitOf(body, 0));
  return channels.flatMap(({ label, colour }, index) =>
    label && (label !== 'no exit' || someLackExits) ? { index, label: labels[index]!, colour } : [],
  );
}
