import type { ExportPlan } from './job.ts';
import type { ExportOptions } from './options.ts';
import { planPicture } from './picture.ts';
import { planCheckpoint, planSnapshots, planState, planStrip, planTrajectories } from './tables.ts';

interface ExportType {
  description: string;
  /** Absent for the scene's JSON, which needs no simulation and so can be saved after the engine has failed. */
  plan?: (options: ExportOptions) => ExportPlan | Promise<ExportPlan>;
  /** True offers only the formats that can hold a mesh, false only the others, and undefined all. */
  mesh?: boolean;
  /** The names of its own formats by their extensions, in place of those of tables. */
  formats?: Record<string, string>;
}

export const EXPORT_TYPES: Record<string, ExportType> = {
  picture: { description: 'The view as a PNG of up to 16,384 pixels a side.', plan: planPicture },
  video: {
    description:
      'Runs a copy of the scene forward at its playback speed. Frames are a fixed number of steps apart, however long each takes to render.',
    plan: async (options) => (await import('./video.ts')).planVideo(options),
  },
  state: {
    description: 'The current state of every particle: its position, velocity, fate and records.',
    plan: planState,
  },
  scene: { description: 'The scene and its camera as JSON, for this page or the command line.' },
  snapshots: {
    description:
      'Runs a copy of the scene forward, and saves its states in one ZIP. With VTP it also holds a PVD series for ParaView.',
    plan: planSnapshots,
  },
  trajectories: {
    description: 'Runs a copy of the scene forward, and saves the paths of chosen particles in one table.',
    plan: planTrajectories,
    mesh: false,
  },
  strip: { description: 'The strip as a mesh, for Blender or ParaView.', plan: planStrip, mesh: true },
  code: {
    description:
      'The Möbius field as tuned, as a small function for a game, with sample values to check a port against.',
    plan: async (options) => (await import('./port.ts')).planPort(options),
    formats: { '.cs': 'C#', '.glsl': 'GLSL' },
  },
  checkpoint: {
    description: 'The full simulation state, to resume later on this page or on the command line.',
    plan: planCheckpoint,
  },
};
