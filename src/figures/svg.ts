import { ticks } from 'd3-array';
import { rgbOf } from '../render/palettes.ts';

export const THEME = {
  background: '#0a0d1c',
  text: '#e9edf8',
  mutedText: '#a9b3cc',
  grid: '#252c4a',
  warning: '#ffc477',
};

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Escapes markup in users' text, and replaces the control characters, most of which XML cannot hold. */
function escapeXml(text: string): string {
  return text
    .replaceAll(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

type Attributes = Record<string, string | number>;

/** Writes an element. Attribute values are escaped, but `children` are markup and are not. */
export function tag(name: string, attributes: Attributes, ...children: string[]): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === 'number' ? Number(value.toFixed(2)) : escapeXml(value)}"`,
  );
  return `<${name}${pairs.join('')}>${children.join('')}</${name}>`;
}

export function text(x: number, y: number, content: string, attributes: Attributes = {}): string {
  return tag('text', { x, y, fill: THEME.mutedText, ...attributes }, escapeXml(content));
}

export const LINE_HEIGHT = 18;

/** Lines of text in the warning colour, from `top` down. */
export function warningLines(x: number, top: number, lines: readonly string[]): string[] {
  return lines.map((line, index) =>
    text(x, top + LINE_HEIGHT * (index + 1) - 4, line, { fill: THEME.warning }),
  );
}

export function tooltip(content: string): string {
  return tag('title', {}, escapeXml(content));
}

export function svgDocument(width: number, height: number, ...children: string[]): string {
  const xmlns = 'http://www.w3.org/2000/svg';
  const font = { 'font-family': 'Inter, system-ui, sans-serif', 'font-size': 12 };
  return tag('svg', { xmlns, width, height, viewBox: `0 0 ${width} ${height}`, ...font }, ...children);
}

/** An axis over the values `from` to `to`. */
export interface Axis {
  from: number;
  to: number;
  label: string;
  /** The text after each tick's number, such as `%`. */
  suffix?: string;
  /** Set if the values are logarithms to the base 10. Its ticks are then at whole ones, and show the powers. */
  isLogarithmic?: boolean;
}

export function xOf({ left, width }: Box, { from, to }: Axis, value: number): number {
  return left + (width * (value - from)) / (to - from);
}

export function yOf({ top, height }: Box, { from, to }: Axis, value: number): number {
  return top + (height * (to - value)) / (to - from);
}

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  return (size >= 1e6 || (size > 0 && size < 1e-4) ? value.toExponential() : String(value)).replace('-', '−');
}

const MAX_TICK_CHARACTERS = 7;

/** Where tick labels would be too long, as after a deep zoom, subtracts an offset and names it in the axis's label. */
function withOffset(axis: Axis): Axis {
  const [offset = 0, ...others] = ticks(axis.from, axis.to, 8);
  if (
    Math.abs(offset) <= Math.abs(axis.to - axis.from) ||
    [offset, ...others].every((value) => formatNumber(value).length <= MAX_TICK_CHARACTERS)
  )
    return axis;
  return {
    ...axis,
    from: axis.from - offset,
    to: axis.to - offset,
    label: `${axis.label}, less ${formatNumber(offset)}`,
  };
}

/** About `count` ticks, each with its value and its text. */
function ticksOf({ from, to, suffix = '', isLogarithmic }: Axis, count: number): [number, string][] {
  const values = ticks(from, to, isLogarithmic ? Math.min(count, to - from) : count);
  if (!isLogarithmic) return values.map((value) => [value, formatNumber(value) + suffix]);
  return values.filter(Number.isInteger).map((value) => [value, formatNumber(Number(`1e${value}`)) + suffix]);
}

/** Draws ticks and labels around a box, and grid lines across it if `withGrid` is set. */
export function axes(box: Box, x: Axis, y: Axis, withGrid: boolean): string {
  const { left, top, width, height } = box;
  const bottom = top + height;
  const longest = Math.max(...ticks(x.from, x.to, 6).map((value) => formatNumber(value).length), 4);
  const [offsetX, offsetY] = [withOffset(x), withOffset(y)];
  if (offsetX !== x || offsetY !== y) return axes(box, offsetX, offsetY, withGrid);
  const stroke = withGrid ? THEME.grid : THEME.mutedText;
  const tickMarks = [
    ...ticksOf(x, width / (30 + 9 * longest)).flatMap(([value, label]) => {
      const position = xOf(box, x, value);
      return [
        tag('line', { x1: position, x2: position, y1: withGrid ? top : bottom, y2: bottom + 4, stroke }),
        text(position, bottom + 17, label, { 'text-anchor': 'middle' }),
      ];
    }),
    ...ticksOf(y, height / (y.isLogarithmic ? 30 : 50)).flatMap(([value, label]) => {
      const position = yOf(box, y, value);
      return [
        tag('line', { x1: left - 4, x2: withGrid ? left + width : left, y1: position, y2: position, stroke }),
        text(left - 7, position + 4, label, { 'text-anchor': 'end' }),
      ];
    }),
  ];
  return [
    ...tickMarks,
    text(left + width / 2, bottom + 35, x.label, { 'text-anchor': 'middle', fill: THEME.text }),
    text(left, top - 9, y.label, { fill: THEME.text }),
  ].join('');
}

/** Draws a legend as one row that begins at `x`. The labels' widths are estimated from their lengths. */
export function legend(x: number, y: number, entries: readonly { label: string; colour: string }[]): string {
  let position = x;
  return entries
    .map(({ label, colour }) => {
      const start = position;
      position += 27 + 6.6 * label.length;
      return tag('circle', { cx: start + 5, cy: y - 4, r: 5, fill: colour }) + text(start + 14, y, label);
    })
    .join('');
}

/** The entries in a colour look-up table. */
export const LEVELS = 256;

/** Interpolates evenly spaced colours into a table of RGB values from 0 to 255. */
export function gradientTable(stops: readonly string[]): number[][] {
  const colours = stops.map(rgbOf);
  return Array.from({ length: LEVELS }, (_, level) => {
    const position = ((stops.length - 1) * level) / (LEVELS - 1);
    const stop = Math.min(Math.floor(position), stops.length - 2);
    return colours[stop]!.map(
      (value, component) => 255 * (value + (position - stop) * (colours[stop + 1]![component]! - value)),
    );
  });
}
