// Importing this module makes some small shaders available, which a scene with only the strip and uniform gravity does without.
import { addShaderFiles } from './loader.ts';

addShaderFiles(
  import.meta.glob<string>(
    [
      '../../../shaders/accumulators/rolling.wgsl',
      '../../../shaders/common/{fluid_drag,rotation}.wgsl',
      '../../../shaders/contact/shapes/*.wgsl',
      '../../../shaders/forces/{attractors,drag,sun,thrust}.wgsl',
    ],
    { eager: true, query: '?raw', import: 'default' },
  ),
);
