// Importing this module makes the shaders of the picture available.
import './extra-files.ts';
import { addShaderFiles } from './loader.ts';

addShaderFiles(
  import.meta.glob<string>('../../../shaders/draw/**/*.wgsl', {
    eager: true,
    query: '?raw',
    import: 'default',
  }),
);
