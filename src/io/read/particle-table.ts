import { points as pointsBody, type Points } from '../../scene/bodies/points.ts';
import { InputError } from '../../core/errors.ts';
import { LARGEST_NUMBER, type Vector } from '../../scene/fields.ts';
import { LIMITS, requireAtMost } from '../../scene/limits.ts';

export interface ImportedParticles {
  body: Points;
  /** Warnings about the rows and columns that were skipped, and about any guess that the reader made. */
  warnings: string[];
}

const QUANTITIES = ['x', 'y', 'z', 'vx', 'vy', 'vz', 'mass'] as const;
const UNITS = ['m', 'm', 'm', 'm/s', 'm/s', 'm/s', 'kg'];
const MAX_HEADING_LENGTH = 200;
const [VELOCITY, MASS] = [3, 6];
/** Headings of columns that only number the rows, which are skipped without a warning. */
const INDEX_HEADING = /^(|#|id|index|unnamed: \d+|__index_level_\d+__)$/i;

export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function requireRowCount(rows: number): void {
  requireAtMost(rows, LIMITS.tableRows, 'rows');
}

/**
 * Parses a heading such as `Vel_X (m/s)` or `Points:0`. `quantity` is an index into QUANTITIES, or −1 if it is
 * unknown.
 */
export function parseHeading(heading: string): { quantity: number; unit: string | undefined } {
  if (heading.length > MAX_HEADING_LENGTH) return { quantity: -1, unit: undefined };
  const [, name, unit] = /^(.*?)(?:[([](.*)[)\]])?$/s.exec(heading.trim().toLowerCase())!;
  const normalized = name!
    .replace(/:[012]$/, (suffix) => 'xyz'[Number(suffix[1])]!)
    .replaceAll(/[\s_.-]/g, '')
    .replace(/^(?:pos|position|points)(?=[xyz]$)|(?<=^[xyz])(?:pos|position)$/, '')
    .replace(/^(?:vel|velocity)([xyz])$|^([xyz])(?:vel|velocity)$/, 'v$1$2')
    .replace(/^m$/, 'mass');
  return { quantity: (QUANTITIES as readonly string[]).indexOf(normalized), unit: unit?.trim() };
}

/** The default headings of a table that has none. */
export function impliedHeadings(width: number): string[] {
  if (width === 3 || width === 6) return QUANTITIES.slice(0, width);
  throw new InputError(
    `found ${width} ${width === 1 ? 'column' : 'columns'} without names; allowed: 3 (x, y, z), 6 (x, y, z, vx, vy, vz), or named columns`,
  );
}

/** Replaces the headings 0, 1, 2… that pandas gives to a frame made from a bare array with x, y, z… */
export function namedHeadings(headings: readonly string[]): readonly string[] {
  const data = headings.filter((heading) => !INDEX_HEADING.test(heading));
  if (![3, 6].includes(data.length) || data.some((heading, index) => heading !== String(index)))
    return headings;
  return headings.map((heading) => (INDEX_HEADING.test(heading) ? heading : QUANTITIES[Number(heading)]!));
}

/** Collects and validates the rows of a table of any format, and turns them into a `points` body. */
export class ParticleTable {
  /** The column that holds each of QUANTITIES, if any does. */
  private readonly sources: (number | undefined)[] = [];
  private readonly headings: readonly string[];
  private readonly positions: Vector[] = [];
  private readonly velocities: Vector[] = [];
  private readonly masses: number[] = [];

  constructor(headings: readonly string[]) {
    this.headings = headings;
    const { sources } = this;
    for (const [column, heading] of headings.entries()) {
      const { quantity, unit } = parseHeading(heading);
      if (quantity < 0) continue;
      const found = `column ${column + 1}: found ${quoted(heading)}`;
      if (unit !== undefined && unit !== UNITS[quantity])
        throw new InputError(`${found}; allowed: ${QUANTITIES[quantity]} in ${UNITS[quantity]}`);
      if (sources[quantity] !== undefined)
        throw new InputError(
          `${found}, after ${QUANTITIES[quantity]} in column ${sources[quantity] + 1}; allowed: each quantity once`,
        );
      sources[quantity] = column;
    }
    const hasVelocity = sources.slice(VELOCITY, MASS).some((column) => column !== undefined);
    const missing = QUANTITIES.slice(0, hasVelocity ? MASS : VELOCITY).filter(
      (_, index) => sources[index] === undefined,
    );
    if (missing.length > 0)
      throw new InputError(
        `found no column for ${missing.join(', ')} among ${quoted(headings.join(', '))}; allowed: x, y and z, with all or none of vx, vy and vz, and optionally mass`,
      );
  }

  /** The indices of the columns that `add` asks for. */
  get columns(): number[] {
    return this.sources.filter((column) => column !== undefined);
  }

  refuse(row: number, column: number, found: string, allowed: string): never {
    const heading = this.headings[column];
    throw new InputError(
      `row ${row}, column ${column + 1}${heading ? ` (${heading})` : ''}: found ${found}; allowed: ${allowed}`,
    );
  }

  /** Adds a particle. `row` counts from 1, and is used only in error messages. */
  add(row: number, numberAt: (column: number) => number): void {
    const { sources } = this;
    const value = (quantity: number): number => {
      const number = numberAt(sources[quantity]!);
      if (!(Math.abs(number) <= LARGEST_NUMBER))
        this.refuse(row, sources[quantity]!, String(number), 'a number within ±1e38');
      if (quantity === MASS && number <= 0)
        this.refuse(row, sources[MASS]!, String(number), 'a mass > 0 (kg)');
      return number;
    };
    this.positions.push([value(0), value(1), value(2)]);
    if (sources[VELOCITY] !== undefined) this.velocities.push([value(3), value(4), value(5)]);
    if (sources[MASS] !== undefined) this.masses.push(value(MASS));
  }

  finish(warnings: string[] = []): ImportedParticles {
    const { positions, velocities, masses, columns } = this;
    if (positions.length === 0) throw new InputError('found no rows; allowed: one for each particle');
    requireRowCount(positions.length);
    // A first column without a name is pandas' index.
    const unread = this.headings.flatMap((heading, column) =>
      columns.includes(column) || (INDEX_HEADING.test(heading) && (heading !== '' || column === 0))
        ? []
        : [heading === '' ? `column ${column + 1}` : quoted(heading)],
    );
    return {
      body: {
        ...pointsBody.schema.parse({ type: 'points', positions: [] }),
        positions,
        ...(velocities.length > 0 && { velocities }),
        mass: masses.some((mass) => mass !== masses[0]) ? masses : (masses[0] ?? 1),
      },
      warnings: unread.length > 0 ? [...warnings, `columns not read: ${unread.join(', ')}`] : warnings,
    };
  }
}
