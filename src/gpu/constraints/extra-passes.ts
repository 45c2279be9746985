// The passes that either solver adds for a mesh's faces and for links that break.
import { canBreak, type Topology } from '../../scene/constraints/topology.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Tuning } from '../device/tuning.ts';
import type { KernelName } from '../shaders/kernels.ts';
import type { ConstraintDispatch, LinkMethod } from './method.ts';
import { braceTable, incidenceOf, ownedLinkTable, packFaces } from './tables.ts';

export function withExtraPasses(
  method: LinkMethod,
  scene: Scene,
  topology: Topology,
  tuning: Tuning,
): LinkMethod {
  const { surface, listed, islandSize } = topology;
  const tears = canBreak(topology);
  const gathersBraces = surface !== undefined && scene.linkSolver === 'direct';
  const names: KernelName[] = [];
  if (tears) names.push('tearPass');
  if (gathersBraces) names.push('bracePass');
  if (surface) names.push('facePass', 'airPass');
  const passOf = (kernel: KernelName, threads: number): ConstraintDispatch => ({
    kernel,
    workgroups: [Math.ceil(threads / tuning.workgroupSize)],
    passIndex: 0,
  });
  return {
    ...method,
    kernelNames: () => [...names, ...method.kernelNames()],
    shaderSettings() {
      const settings = method.shaderSettings();
      return { ...settings, conditions: { ...settings.conditions, tears, listsLinks: listed !== undefined } };
    },
    tables: () => ({
      ...(tears && listed && { tearPass: ownedLinkTable(topology) }),
      ...(gathersBraces && { bracePass: braceTable(topology) }),
      ...(surface && {
        facePass: [new Uint32Array(1), packFaces(topology)],
        airPass: incidenceOf(surface.mesh.faces, islandSize),
      }),
    }),
    afterMove: (particles) => (tears ? [passOf('tearPass', particles)] : []),
    stages: (particles) => [
      ...(gathersBraces ? [passOf('bracePass', particles)] : []),
      ...(surface?.airDrag
        ? [passOf('facePass', surface.mesh.faces.length), passOf('airPass', particles)]
        : []),
      ...method.stages(particles),
    ],
  };
}
