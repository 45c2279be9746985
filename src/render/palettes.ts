import { EXITS } from '../scene/bodies/exits.ts';
import type { Scene } from '../scene/schema.ts';
import { colourRangeOf, type View } from '../scene/view.ts';

interface Palette {
  cool: string;
  warm: string;
  third: string;
  fourth: string;
  neutral: string;
  /** The stops from slow to fast. Brightness shows density, so the ramp changes hue and stays light. */
  ramp: [string, string, string, string];
}

/** `okabe-ito` takes its colours from Okabe and Ito's set, and `tol` from Paul Tol's. */
export const PALETTES: Record<View['palette'], Palette> = {
  glacier: {
    cool: '#2e9bff',
    warm: '#ff8424',
    third: '#d2ffd9',
    fourth: '#d63a86',
    neutral: '#a3a39a',
    ramp: ['#5a4bff', '#22ccf0', '#fff3a8', '#ff5e1f'],
  },
  'okabe-ito': {
    cool: '#56b4e9',
    warm: '#d55e00',
    third: '#f0e442',
    fourth: '#0072b2',
    neutral: '#ffffff',
    ramp: ['#0072b2', '#56b4e9', '#f0e442', '#d55e00'],
  },
  tol: {
    cool: '#33bbee',
    warm: '#ee7733',
    third: '#eeeebb',
    fourth: '#aa3377',
    neutral: '#bbbbbb',
    ramp: ['#0077bb', '#99ddff', '#eedd88', '#cc3311'],
  },
};

/** Figures have room for more events than a palette has colours. */
export const FURTHER_COLOURS = ['#ffe066', '#9b7bff', '#35dcf0', '#5fb04a'];

const NO_VALUE_COLOUR = '#77709c';

export interface LegendEntry {
  /** It is empty for a colour that means nothing. */
  label: string;
  colour: string;
}

/** The cloud has these colours for events, and further events take them in turn. Then comes the one for no value. */
export const NO_VALUE_CHANNEL = 4;

/** A frame has three pairs of channels. */
export const MAX_CHANNELS = 6;

/** Bodies take the ramp's colours and this one, and blends of them if there are more than five. */
const FIFTH_BODY_COLOUR = '#e860d8';
/** The colours of further bodies repeat. */
export const MAX_BODY_COLOURS = 9;

export function bodyChannel(index: number, bodyCount: number): number {
  if (bodyCount <= 5) return [1, 3, 2, 0, 4][index]!;
  return (4 * (index % MAX_BODY_COLOURS)) / (Math.min(bodyCount, MAX_BODY_COLOURS) - 1);
}

export type Colouring = View['colorBy'] | 'detached';

/** A reading lists the channels of at most this many particles. */
export const MAX_LISTED_CHANNELS = 256;

/** The count of each channel, or the channel of each particle, and the colouring that they were read under. */
export interface ChannelReading {
  colouring: Colouring;
  values: number[];
}

/**
 * What the colours show. Nearly all that leaves the strip stays bound to a Sun, so there `energy` shows whether a
 * particle is bound to the frame's own masses.
 */
export function colouringOf({ view, forces }: Pick<Scene, 'view' | 'forces'>): Colouring {
  const hasOwnMass = forces.mobius ?? forces.attractors?.length;
  return view.colorBy === 'energy' && forces.sun && hasOwnMass ? 'detached' : view.colorBy;
}

/** The legend names a colour formula of up to this many characters. */
const MAX_LEGEND_FORMULA = 14;

/** One entry for each colour channel, in the order of `channelOf` in shaders/draw/common/channel.wgsl. */
export function legendOf(view: View, eventNames: readonly string[] = []): LegendEntry[] {
  const { colorBy, palette, topSpeed, topStrain } = view;
  const { cool, warm, third, fourth, neutral, ramp } = PALETTES[palette];
  const entries = (labels: readonly string[], colours: readonly string[]): LegendEntry[] =>
    labels.map((label, channel) => ({ label, colour: colours[channel]! }));
  switch (colorBy) {
    case 'energy':
      return entries(['bound', 'unbound'], [cool, warm]);
    case 'orbit':
      return entries(['orbits the strip', 'circles the Sun', 'leaves both'], [cool, third, warm]);
    case 'body':
      return entries(['', '', '', '', ''], [...ramp, FIFTH_BODY_COLOUR]);
    case 'plain':
      return entries([''], [warm]);
    case 'fate':
      return entries(['flying', 'landed', 'escaped'], [cool, third, warm]);
    case 'exit':
      return entries([...EXITS, 'no exit'], [third, fourth, cool, warm, neutral]);
    case 'event': {
      const colours = [cool, warm, third, fourth];
      const labels = colours.map((_, channel) =>
        eventNames.filter((_name, at) => at % NO_VALUE_CHANNEL === channel).join(', '),
      );
      return entries([...labels, 'no event'], [...colours, NO_VALUE_COLOUR]);
    }
    case 'lyapunov':
    case 'formula': {
      const [from, to] = colourRangeOf(view);
      // A narrow range far from zero needs more digits to tell its labels apart.
      const extra = Math.floor(Math.log10(Math.max(Math.abs(from), Math.abs(to)) / Math.abs(to - from)));
      const digits = 3 + Math.min(Math.max(extra || 0, 0), 6);
      const labels = ramp.map((_, stop) =>
        String(Number((from + ((to - from) * stop) / (ramp.length - 1)).toPrecision(digits))).replace(
          '-',
          '−',
        ),
      );
      const formula = colorBy === 'formula' ? (view.colorFormula ?? '') : '';
      if (formula && formula.length <= MAX_LEGEND_FORMULA) labels[0] = `${formula} = ${labels[0]}`;
      return entries([...labels, ''], [...ramp, NO_VALUE_COLOUR]);
    }
    case 'speed':
      return entries(
        ramp.map((_, stop) => String(Number(((topSpeed * stop) / (ramp.length - 1)).toPrecision(3)))),
        ramp,
      );
    case 'strain':
      return entries(
        ramp.map((_, stop) =>
          `${Number((50 * topStrain * (stop - 1)).toPrecision(3))}%${stop === 3 ? ' strain' : ''}`.replace(
            '-',
            '−',
          ),
        ),
        ramp,
      );
  }
}

/** Parses `#rrggbb` into sRGB components from 0 to 1. */
export function rgbOf(colour: string): number[] {
  return [1, 3, 5].map((offset) => Number.parseInt(colour.slice(offset, offset + 2), 16) / 255);
}

/** The colour of a channel. A fractional one blends its neighbours in linear light, as the shaders do. */
export function colourOfChannel(legend: readonly LegendEntry[], channel: number): string {
  const [{ colour }, weight] = [legend[Math.floor(channel)] ?? legend.at(-1)!, channel % 1];
  if (weight === 0) return colour;
  const next = rgbOf(legend[Math.ceil(channel)]?.colour ?? colour);
  const parts = rgbOf(colour).map((value, part) =>
    Math.round(255 * Math.sqrt((1 - weight) * value ** 2 + weight * next[part]! ** 2)),
  );
  return `#${parts.map((part) => part.toString(16).padStart(2, '0')).join('')}`;
}
