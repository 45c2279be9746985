import { ticks } from 'd3-array';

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

/** Users' text stays text. XML has no way to hold most control characters. */
function escaped(text: string): string {
  return text
    .replaceAll(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

type Attributes = Record<string, string | number>;

/** `children` are markup. */
export function tag(name: string, attributes: Attributes, ...children: string[]): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === 'number' ? Number(value.toFixed(2)) : escaped(value)}"`,
  );
  return `<${name}${written.join('')}>${children.join('')}</${name}>`;
}

export function text(x: number, y: number, words: string, attributes: Attributes = {}): string {
  return tag('text', { x, y, fill: THEME.mutedText, ...attributes }, escaped(words));
}

export function tooltip(words: string): string {
  return tag('title', {}, escaped(words));
}

export function svgDocument(width: number, height: number, ...children: string[]): string {
  const xmlns = 'http://www.w3.org/2000/svg';
  const font = { 'font-family': 'Inter, system-ui, sans-serif', 'font-size': 12 };
  return tag('svg', { xmlns, width, height, viewBox: `0 0 ${width} ${height}`, ...font }, ...children);
}

export interface Axis {
  from: number;
  to: number;
  label: string;
  /** Follows each tick's number. */
  suffix?: string;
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

const LONGEST_TICK = 7;

function rebased(scale: Axis): Axis {
  const [base = 0, ...others] = ticks(scale.from, scale.to, 8);
  if (
    Math.abs(base) <= Math.abs(scale.to - scale.from) ||
    [base, ...others].every((value) => formatNumber(value).length <= LONGEST_TICK)
  )
    return scale;
  return {
    ...scale,
    from: scale.from - base,
    to: scale.to - base,
    label: `${scale.label}, less ${formatNumber(base)}`,
  };
}

/** Ticks and labels around a box, with grid lines across it if it is not filled. */
export function axes(box: Box, x: Axis, y: Axis, withGrid: boolean): string {
  const { left, top, width, height } = box;
  const bottom = top + height;
  const longest = Math.max(...ticks(x.from, x.to, 6).map((value) => formatNumber(value).length), 4);
  // After a deep zoom the ticks would not fit, so their common part moves into the axis's label.
  const [across, up] = [rebased(x), rebased(y)];
  if (across !== x || up !== y) return axes(box, across, up, withGrid);
  const stroke = withGrid ? THEME.grid : THEME.mutedText;
  const marks = [
    ...ticks(x.from, x.to, width / (30 + 9 * longest)).flatMap((value) => {
      const at = xOf(box, x, value);
      return [
        tag('line', { x1: at, x2: at, y1: withGrid ? top : bottom, y2: bottom + 4, stroke }),
        text(at, bottom + 17, formatNumber(value), { 'text-anchor': 'middle' }),
      ];
    }),
    ...ticks(y.from, y.to, height / 50).flatMap((value) => {
      const at = yOf(box, y, value);
      return [
        tag('line', { x1: left - 4, x2: withGrid ? left + width : left, y1: at, y2: at, stroke }),
        text(left - 7, at + 4, formatNumber(value) + (y.suffix ?? ''), { 'text-anchor': 'end' }),
      ];
    }),
  ];
  return [
    ...marks,
    text(left + width / 2, bottom + 35, x.label, { 'text-anchor': 'middle', fill: THEME.text }),
    text(left, top - 9, y.label, { fill: THEME.text }),
  ].join('');
}

/** In a row, from the left. */
export function legend(x: number, y: number, entries: readonly { label: string; colour: string }[]): string {
  let at = x;
  return entries
    .map(({ label, colour }) => {
      const start = at;
      at += 27 + 6.6 * label.length;
      return tag('circle', { cx: start + 5, cy: y - 4, r: 5, fill: colour }) + text(start + 14, y, label);
    })
    .join('');
}
