import { colouringOf, type ChannelReading, type LegendEntry } from '../../render/palettes.ts';
import { bodySize } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { legendEntriesOf } from '../../view/legend.ts';
import { entryLabel } from './wording.ts';

export interface LegendClass extends LegendEntry {
  /** The particles that are drawn in this colour, or on a ramp nearest to it. Strain belongs to links, and has no count. */
  count?: number | undefined;
}

/** The classes that the page's legend shows, with their counts if a reading of this colouring is given. */
export function legendClassesOf(scene: Scene, reading?: ChannelReading): LegendClass[] {
  const colouring = colouringOf(scene);
  const counts =
    colouring === 'body'
      ? scene.bodies.map((body) => (bodySize(body) > 1 && !body.hidden ? bodySize(body) : undefined))
      : reading?.colouring === colouring && colouring !== 'strain'
        ? reading.values
        : [];
  return legendEntriesOf(scene, (_, index) => entryLabel(scene, ['bodies', index])).map(
    ({ label, colour, index }) => ({ label, colour, count: counts[index] }),
  );
}
