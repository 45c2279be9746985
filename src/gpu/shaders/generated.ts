import type { Body } from '../../scene/bodies/index.ts';
import { dependsOnVelocity, type ForceName } from '../../scene/forces/index.ts';
import type { Variation } from '../ensemble/variation.ts';
import type { ConstraintLayout } from '../constraints/layout.ts';

/** `package::scene`: the sum of exactly the forces that act. */
export function sceneModule(forces: readonly ForceName[]): string {
  const members = forces.map((name) => `@align(16) ${name}: package::forces::${name}::Parameters,`);
  const fields = forces
    .filter((name) => !dependsOnVelocity(name))
    .map((name) => `package::forces::${name}::field(forces.${name}, position, forces.steps)`);
  const sum = fields.length === 0 ? 'Field()' : fields.reduce((one, other) => `addFields(${one}, ${other})`);
  const responders = forces.filter(dependsOnVelocity);
  const respond = (name: ForceName): string => {
    const others = responders
      .filter((other) => other !== name)
      .reduce((rest, other) => `addFields(${rest}, ${other}Part)`, 'field');
    return `${name}Part = package::forces::${name}::response(forces.${name}, ${others}, pace, inverseMass, forces.steps);`;
  };
  // Each changes the velocity that the others see. A second look at all but the last keeps them second order.
  const responses = [
    ...responders.map((name) => `var ${name}Part: Field;`),
    ...[...responders, ...responders.slice(0, -1)].map(respond),
  ];
  return `
    import package::common::field::{Field, Pace, addFields};
    struct Forces { ${members.join(' ')} @align(16) steps: u32 }
    fn fieldAt(forces: Forces, position: vec3f) -> Field { return ${sum}; }
    fn addResponses(forces: Forces, field: Field, pace: Pace, inverseMass: f32) -> Field {
      ${responses.join(' ')} return ${responders.reduce((rest, name) => `addFields(${rest}, ${name}Part)`, 'field')};
    }`;
}

/** `package::variation`: the numbers and the start of the particle in a slot. Outside a map all slots share theirs. */
export function variationModule(bodyType: Body['type'], variation: Variation | undefined): string {
  const type = bodyType.replaceAll('-', '_');
  const members = [...(variation?.members ?? [])];
  const changes = (owner: string): string =>
    members
      .map(([member, value]) => (member.startsWith(`${owner}.`) ? `${member} = ${value};` : ''))
      .join('');
  const colliderChanges = members.map(([member, value]) => {
    const [, index, rest] = /^colliders\[(\d+)\](.*)/.exec(member) ?? [];
    return index ? `if (index == ${index}u) { collider${rest} = ${value}; }` : '';
  });
  return `
    import package::common::bindings::{World, sharedWorld, batch};
    import package::common::particle::Material;
    import package::bodies::initial_state::Start;
    import package::contact::collider::Collider;
    import package::common::random::LifeKey;
    @group(0) @binding(5) var<uniform> sharedBody: package::bodies::${type}::Parameters;
    @group(0) @binding(6) var<storage, read> table: array<u32>;
    fn worldOf(slot: u32) -> World { var world = sharedWorld; ${changes('world')} return world; }
    fn materialOf(slot: u32) -> Material { var material = batch.material; ${changes('material')} return material; }
    fn colliderOf(slot: u32, unvaried: Collider, index: u32) -> Collider {
      var collider = unvaried; ${colliderChanges.join('')} return collider;
    }
    fn startOf(world: World, slot: u32, life: u32) -> Start {
      var body = sharedBody; ${changes('body')}
      let key = LifeKey(world.seed, batch.bodyIndex, ${variation ? '0u' : 'batch.firstIndex + slot'}, life);
      return package::bodies::${type}::start(body, world.forces, key);
    }`;
}

/** `package::topology`: one way of finding a body's links. */
export function topologyModule({ topology }: ConstraintLayout): string {
  return `
    fn itemsIn(stage: u32) -> u32 { return package::constraints::topology::${topology}::itemsIn(stage); }
    fn solveItem(stage: u32, item: u32, firstIteration: bool) {
      package::constraints::topology::${topology}::solveItem(stage, item, firstIteration);
    }`;
}
