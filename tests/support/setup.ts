// Vitest turns every export into a getter, which makes the CPU backend's inner loops about 60% slower than in a build.
// No module here reassigns an export, so plain values behave the same.
const modules = import.meta.glob('../../src/{cpu,simulation}/**/*.ts', { eager: true });
for (const module of Object.values(modules))
  for (const [name, value] of Object.entries(module)) Object.defineProperty(module, name, { value });
