// The WGSL modules that depend on a scene's structure. Shaders import them from `package::generated`.
import { SHAPES } from '../../scene/colliders/index.ts';
import type { Topology } from '../../scene/constraints/topology.ts';
import type { ForceDefinition } from '../../scene/forces/definition.ts';
import type { ActiveForce } from '../../scene/forces/index.ts';
import { accumulatorsOf, type Column } from '../../simulation/columns.ts';

/** The sum of exactly the forces that act. A force that brings its own source has it linked in as a module too. */
export function forceModules(forces: readonly ActiveForce[]): Record<string, string> {
  const call = (name: string, what: string, rest: string): string =>
    `package::forces::${name}::${what}(forces.${name}, ${rest})`;
  const sum = (terms: string[]): string => terms.reduce((a, b) => `addSamples(${a}, ${b})`);
  const namesWhere = (test: (definition: ForceDefinition) => boolean | undefined): string[] =>
    forces.filter(({ definition }) => test(definition)).map(({ name }) => name);

  const members = forces.map(({ name }) => `@align(16) ${name}: package::forces::${name}::Parameters,`);
  const samplers = namesWhere(
    ({ dependsOnVelocity, dependsOnPosition }) => !dependsOnVelocity || dependsOnPosition,
  );
  const samples = samplers.map((name) => call(name, 'sample', 'position, forces.time'));
  const responders = namesWhere(({ dependsOnVelocity }) => dependsOnVelocity);
  const totalOf = (names: string[]): string => sum(['others', ...names.map((name) => `${name}Part`)]);
  // Each changes the velocity that the others see. Evaluating all but the last again keeps them second order.
  const responses = [...responders, ...responders.slice(0, -1)].map((name) => {
    const others = totalOf(responders.filter((other) => other !== name));
    const position = samplers.includes(name) ? 'position, ' : '';
    return `${name}Part = ${call(name, 'response', `${position}${others}, velocity, inverseMass, forces.time`)};`;
  });
  const [surface] = namesWhere(({ hasSurface }) => hasSurface);
  const limits = namesWhere(({ limitsStep }) => limitsStep).map((name) => call(name, 'stepLimit', 'heading'));

  const modules: Record<string, string> = {
    'generated/forces.wgsl': `
      import package::common::force_sample::{ForceSample, Instant, VelocityPredictor, addSamples};
      import package::common::step_limit::{Heading, StepLimit, NEVER, stricter};
      import package::common::zones::Segment;
      struct Forces { ${members.join(' ')} @align(16) time: Instant }
      fn sampleForces(forces: Forces, position: vec3f) -> ForceSample {
        return ${samples.length > 0 ? sum(samples) : 'ForceSample()'};
      }
      fn addResponses(forces: Forces, position: vec3f, others: ForceSample, velocity: VelocityPredictor, inverseMass: f32) -> ForceSample {
        ${responders.map((name) => `var ${name}Part: ForceSample;`).join(' ')}
        ${responses.join(' ')}
        return ${totalOf(responders)};
      }
      fn stepLimitOfForces(forces: Forces, heading: Heading) -> StepLimit {
        return ${limits.length > 0 ? limits.reduce((a, b) => `stricter(${a}, ${b})`) : 'StepLimit(0.0, NEVER)'};
      }
      fn surfaceLanding(forces: Forces, segment: Segment) -> f32 {
        return ${surface ? call(surface, 'landing', 'segment') : '-1.0'};
      }`,
  };
  for (const { name, definition, parameters } of forces)
    if (definition.wgsl) modules[`forces/${name}.wgsl`] = definition.wgsl(parameters);
  return modules;
}

/** The sum of the forces' Jacobians, and the search for their jumps, as in shaders/lyapunov/linearisation.wgsl. */
export function linearisationModule(forces: readonly ActiveForce[]): Record<string, string> {
  const calls = (what: string, rest: string, among = forces): string[] =>
    among.map(
      ({ name, definition }) =>
        `package::${definition.wgsl ? '' : 'lyapunov::'}forces::${name}::${what}(forces.${name}, ${rest})`,
    );
  const joined = (join: string, terms: string[], none: string): string =>
    terms.length > 0 ? terms.reduce((a, b) => `${join}(${a}, ${b})`) : none;
  const jumping = forces.filter(({ definition }) => definition.jumps);
  return {
    'generated/linearisation.wgsl': `
      import package::generated::forces::Forces;
      import package::lyapunov::linearisation::{Jacobian, Chord, Crossing, addJacobians, firstOf};
      fn jacobianOfForces(forces: Forces, position: vec3f, velocity: vec3f, inverseMass: f32) -> Jacobian {
        return ${joined('addJacobians', calls('jacobian', 'position, velocity, inverseMass, forces.time'), 'Jacobian()')};
      }
      fn crossingOfForces(forces: Forces, chord: Chord) -> Crossing {
        return ${joined('firstOf', calls('crossing', 'chord', jumping), 'Crossing()')};
      }`,
  };
}

/** Picks a collider's shape by its tag. The tag is a uniform, so a collider can take any of `shapes` while the scene runs. */
export function shapeModule(shapes = SHAPES): Record<string, string> {
  const dispatch = (call: string): string =>
    shapes
      .map((shape, index) => {
        const result = `return package::contact::shapes::${shape}::${call};`;
        return index < shapes.length - 1
          ? `if (collider.shape == ${SHAPES.indexOf(shape)}u) { ${result} }`
          : result;
      })
      .join(' ');
  return {
    'generated/shapes.wgsl': `
      import package::contact::collider::{Collider, MeshView, MeshPoint};
      fn signedDistance(collider: Collider, position: vec3f) -> vec4f { ${dispatch('signedDistance(collider, position)')} }
      fn meshPoint(collider: Collider, view: MeshView, uv: vec2f) -> MeshPoint { ${dispatch('meshPoint(collider, view, uv)')} }`,
  };
}

/**
 * The scene's numbers and the initial state for the particle in a slot. All slots share the uniforms, except in a map,
 * where `overrides` has a WGSL expression for each member that differs, such as `world.forces.mobius.gm`. The expressions
 * read `table`, which takes the binding of the body's own data. A map's lone free particle has no such data.
 */
export function slotModule(
  bodyType: string,
  overrides?: ReadonlyMap<string, string>,
): Record<string, string> {
  const body = `package::bodies::${bodyType.replaceAll('-', '_')}`;
  const members = [...(overrides ?? [])];
  const assignments = (owner: string): string =>
    members
      .map(([member, value]) => (member.split('.')[0] === owner ? `${member} = ${value};` : ''))
      .join('');
  const colliderAssignments = members.map(([member, value]) => {
    const [, index, rest] = /^colliders\[(\d+)\](.*)/.exec(member) ?? [];
    return index ? `if (index == ${index}u) { collider${rest} = ${value}; }` : '';
  });
  return {
    'generated/slot.wgsl': `
      import package::bodies::initial_state::InitialState;
      import package::common::bindings::{World, sharedWorld, partitionInfo};
      import package::common::particle::Material;
      import package::common::random::RandomKey;
      import package::contact::collider::Collider;
      @group(0) @binding(5) var<uniform> sharedBody: ${body}::Parameters;
      @group(0) @binding(6) var<storage, read> table: array<u32>;
      fn worldOf(slot: u32) -> World { var world = sharedWorld; ${assignments('world')} return world; }
      fn materialOf(slot: u32) -> Material { var material = partitionInfo.material; ${assignments('material')} return material; }
      fn lastStepOf(slot: u32, uniformValue: u32) -> u32 { var lastStep = uniformValue; ${assignments('lastStep')} return lastStep; }
      fn colliderOf(slot: u32, uniformValue: Collider, index: u32) -> Collider {
        var collider = uniformValue; ${colliderAssignments.join('')} return collider;
      }
      fn initialStateOf(world: World, slot: u32, life: u32) -> InitialState {
        var body = sharedBody; ${assignments('body')}
        let key = RandomKey(world.seed, partitionInfo.bodyIndex, ${overrides ? '0u' : 'partitionInfo.firstIndex + slot'}, life);
        return ${body}::initialState(body, world.forces, key);
      }`,
  };
}

/** Forwards to the module of shaders/constraints/topology/ that finds a body's links. */
export function topologyModule({ name }: Topology): Record<string, string> {
  const module = `package::constraints::topology::${name}`;
  return {
    'generated/topology.wgsl': `
      fn workItemsIn(stage: u32) -> u32 { return ${module}::workItemsIn(stage); }
      fn solveWorkItem(stage: u32, item: u32, firstIteration: bool) { ${module}::solveWorkItem(stage, item, firstIteration); }`,
  };
}

/** The struct of a body's accumulated columns, and the calls of their accumulators. */
export function columnModules(columns: readonly Column[]): Record<string, string> {
  // The linker resolves a member's type even where `@if` drops the member, and WGSL has no empty struct.
  if (columns.length === 0) return { 'generated/columns.wgsl': 'struct Accumulated { unused: u32 }' };
  const members = columns.map(({ name, width }) => {
    const type = width === 1 ? 'f32' : width <= 4 ? `vec${width}f` : `array<f32, ${width}>`;
    return `${name}: ${type},`;
  });
  const chained = (what: string, more: string): string =>
    accumulatorsOf(columns).reduce(
      (inner, name) => `package::accumulators::${name}::${what}(${inner}${more})`,
      'before',
    );
  return {
    'generated/columns.wgsl': `struct Accumulated { ${members.join(' ')} }`,
    'generated/accumulators.wgsl': `
      import package::accumulators::step::StepSample;
      import package::generated::columns::Accumulated;
      fn restartAccumulators(before: Accumulated, energy: f32) -> Accumulated { return ${chained('restart', ', energy')}; }
      fn updateAccumulators(before: Accumulated, step: StepSample) -> Accumulated { return ${chained('update', ', step')}; }`,
  };
}
