import { InputError } from '../core/errors.ts';
import type { NewStates } from '../simulation/new-states.ts';
import { refuse, requireKeys, requireWholeNumber } from './arguments.ts';
import type { ParticleStates } from './types.ts';

export type Column = 'position' | 'velocity';
export type GivenStates = Omit<NewStates, Column> & Partial<Pick<NewStates, Column>>;

function toColumn(name: string, values: unknown): Float64Array | undefined {
  if (values === undefined) return undefined;
  const isList = Array.isArray(values);
  const isTyped = ArrayBuffer.isView(values) && 'length' in values;
  const list = values as ArrayLike<unknown>;
  if (!(isList || isTyped) || list.length % 3 !== 0)
    return refuse(
      name,
      isTyped ? Array.from(list) : values,
      'a flat list of numbers, with x, y and z for each particle',
    );
  for (let at = 0; at < (isList ? list.length : Math.min(list.length, 1)); at++)
    if (typeof list[at] !== 'number') refuse(`${name}.${at}`, list[at], 'a number, as the list is flat');
  return Float64Array.from(list as ArrayLike<number>);
}

/** Checks the shape of `write`'s argument, and copies it. */
export function toStates(states: ParticleStates, total: number): GivenStates {
  requireKeys('states', states, ['firstId', 'position', 'velocity']);
  const firstId = requireWholeNumber('states.firstId', states.firstId ?? 0, total);
  const position = toColumn('states.position', states.position);
  const velocity = toColumn('states.velocity', states.velocity);
  const length = (position ?? velocity)?.length;
  if (length === undefined)
    throw new InputError('states: found nothing to write; allowed: position, velocity or both');
  if (velocity && velocity.length !== length)
    throw new InputError(
      `states.velocity: found ${velocity.length} numbers; allowed: ${length}, as in position`,
    );
  const count = length / 3;
  if (count > total - firstId)
    throw new InputError(
      `states: found ${count} particles; allowed from id ${firstId} on: at most ${total - firstId}`,
    );
  return { firstId, count, position, velocity };
}
