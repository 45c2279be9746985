// Importing this module makes the shaders of formulas, diagnostics, emitters and contact available. The first scene that needs them does so.
import './extra-files.ts';
import { addShaderFiles } from './loader.ts';

addShaderFiles(
  import.meta.glob<string>(
    [
      '../../../shaders/{formulas,lyapunov}/**/*.wgsl',
      '../../../shaders/accumulators/{contacts,energy,tangent}.wgsl',
      '../../../shaders/{bodies/emitter,step/emission,step/schedule}.wgsl',
      '../../../shaders/common/formula.wgsl',
      '../../../shaders/*/*_support.wgsl',
      '../../../shaders/contact/{impulse,obstacle,projection,resolve,separation,surfaces,time_of_impact}.wgsl',
    ],
    { eager: true, query: '?raw', import: 'default' },
  ),
);
