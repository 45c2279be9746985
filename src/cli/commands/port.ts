import { Command } from 'commander';
import { extensionOf } from '../../io/export.ts';
import { PORT_EXTENSIONS, portSource, requireMobius } from '../../io/port.ts';
import { fieldSamples } from '../../lab/field-samples.ts';
import { requireOutputs } from '../support/lab-files.ts';
import { outOption, SCENE_ARGUMENT, setOption, type SceneOptions } from '../support/options.ts';
import { writeFileAtomically } from '../support/output-file.ts';
import { printStderr } from '../support/output.ts';
import { loadScene } from '../support/scene-input.ts';

async function port(source: string, options: SceneOptions & { out: string[] }): Promise<void> {
  const scene = await loadScene(source, options);
  const mobius = requireMobius(scene);
  requireOutputs(options.out, PORT_EXTENSIONS);
  const others = Object.keys(scene.forces).filter((name) => name !== 'mobius');
  if (others.length > 0)
    printStderr(`warning: the code has the Möbius field alone, without ${others.join(' and ')}.`);
  for (const path of options.out)
    await writeFileAtomically(path, [portSource(extensionOf(path), mobius, fieldSamples(mobius))]);
  printStderr(`Wrote ${options.out.join(' and ')}.`);
}

export const portCommand = new Command('port')
  .description("write a scene's Möbius field as a function for a game, with sample values to check it by")
  .argument(...SCENE_ARGUMENT)
  .addOption(outOption('write C# as .cs, or GLSL as .glsl').makeOptionMandatory())
  .addOption(setOption())
  .action(port);
