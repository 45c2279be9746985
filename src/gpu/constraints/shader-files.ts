// Importing this module makes the links' shaders available. The first scene with links does so.
import { addShaderFiles } from '../shaders/loader.ts';

addShaderFiles(
  import.meta.glob<string>(
    [
      '../../../shaders/bodies/{cloth,mesh,pins,rope,ropes}.wgsl',
      '../../../shaders/constraints/**/*.wgsl',
      '!../../../shaders/constraints/parameters.wgsl',
      '../../../shaders/step/{kick,linked,pin_motion}.wgsl',
    ],
    {
      eager: true,
      query: '?raw',
      import: 'default',
    },
  ),
);
