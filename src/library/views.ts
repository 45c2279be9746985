import { refuse, requireFunction, requireKeys } from './arguments.ts';
import { internalsOf } from './internals.ts';
import type { Simulation, View, ViewOptions } from './types.ts';

/**
 * Shows a simulation in a canvas, with the page's picture and camera. The first frame is drawn when this resolves. The
 * view follows the simulation as you step it, or steps it itself after `play`.
 */
export async function createView(
  canvas: HTMLCanvasElement,
  simulation: Simulation,
  options: ViewOptions = {},
): Promise<View> {
  if (typeof canvas?.getContext !== 'function' || !canvas.style)
    refuse('canvas', canvas, 'a <canvas> element');
  internalsOf(simulation);
  requireKeys('options', options, ['controls', 'onError']);
  const { controls = true, onError = (error): void => console.error('Halftwist:', error) } = options;
  if (typeof controls !== 'boolean') refuse('options.controls', controls, 'true or false');
  requireFunction('options.onError', onError);
  return (await import('./view-facade.ts')).publicView(canvas, simulation, controls, onError);
}
