import { expect, test } from 'vitest';
import { makeShaderDataDefinitions } from 'webgpu-utils';
import { structEncoder } from '../../../src/gpu/device/uniform.ts';
import { reflect } from '../../../src/gpu/shaders/reflect.ts';
// webgpu-utils needs WebGPU's globals.
import '../../support/backends.ts';

const CODE = `
  const LIGHTS = 3u;
  struct Inner { u: f32, v: f32, w: vec2<f32>, @size(16) x: f32 }
  struct Outer {
    a: vec2f, b: vec3<f32>, c: u32, d: i32,
    @align(16) e: Inner,
    f: vec3u,
    g: array<Inner, LIGHTS>,
    h: mat3x3f,
    i: array<vec3f, 2>,
  }
  struct Counts { total: atomic<u32>, bins: array<atomic<u32>, 4u> }
  @group(0) @binding(1) var<uniform> outer: Outer;
  @group(2) @binding(0) var<storage, read_write> counts: Counts;`;

test('the layouts are those that webgpu-utils finds', () => {
  const [theirs, ours] = [makeShaderDataDefinitions(CODE), reflect(CODE)];
  const offsetsOf = ({ fields, size }) => [
    size,
    Object.entries(fields).map(([name, { offset }]) => [name, offset]),
  ];
  for (const name of ['Inner', 'Outer', 'Counts'])
    expect(offsetsOf(ours.structs[name])).toEqual(offsetsOf(theirs.structs[name]));
  expect(ours.uniforms.outer).toMatchObject({ group: 0, binding: 1, size: theirs.uniforms.outer.size });
  expect(ours.storages.counts).toMatchObject({ group: 2, binding: 0 });
});

test("a member's stated alignment is also its struct's", () => {
  const { Outer } = reflect(
    'struct Inner { @align(16) x: f32 } struct Outer { a: f32, b: Inner, c: f32 }',
  ).structs;
  expect([Outer.fields.b.offset, Outer.fields.c.offset, Outer.size]).toEqual([16, 32, 48]);
});

test('a type without a known layout is an error', () => {
  expect(() => reflect('struct Half { x: f16 }')).toThrow('The layout of the WGSL type f16 is not known.');
});

test('each value is written at its offset, as its own type', () => {
  const inner = (x) => ({ u: 0, v: 0, w: [0, 0], x });
  const bytes = structEncoder(
    'outer',
    reflect(CODE).uniforms.outer,
  )({
    a: [1, 2],
    b: [3, 4, 5],
    c: 6,
    d: -7,
    e: inner(8),
    f: [9, 10, 11],
    g: [inner(12), inner(13)],
    h: [],
    i: [
      [0, 0, 0],
      [14, 0, 0],
    ],
  });
  const floats = new Float32Array(bytes);
  expect([0, 1, 4, 5, 6, 16, 28, 36, 64].map((word) => floats[word])).toEqual([1, 2, 3, 4, 5, 8, 12, 13, 14]);
  expect([7, 8, 20, 22].map((word) => new Int32Array(bytes)[word])).toEqual([6, -7, 9, 11]);
});
