import { expect, test } from 'vitest';
import { chooseAdapter } from '../../src/node/dawn.ts';
import { dawnHint } from '../../src/node/install-hints.ts';
import { findSwiftShader } from '../../src/node/swiftshader.ts';
import { halftwist } from '../support/command.ts';

const onSwiftShader = (line: string) =>
  halftwist(line, { env: { ...process.env, VK_DRIVER_FILES: findSwiftShader() } });
const SHARD = 'sweep constant-velocity --set colliders=[] --set fates={} --set duration=1 --vary dt=0.1';

test('a software adapter is listed, chosen by number, named with a warning, and refused on request', () => {
  expect(JSON.parse(onSwiftShader('adapters --json').stdout)).toEqual([
    { index: 0, name: expect.stringContaining('SwiftShader'), hardware: false },
  ]);
  expect(onSwiftShader(`${SHARD} --backend gpu --adapter 0`)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^warning: computing on SwiftShader, a software adapter/m),
  });
  expect(onSwiftShader(`${SHARD} --backend hardware`)).toMatchObject({ status: 3, stdout: '' });
  expect(onSwiftShader(`${SHARD} --adapter 1`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('allowed: 0 (SwiftShader'),
  });
});

test('an adapter is chosen by its number or a part of its name, and never in place of its twin', () => {
  const names = ['NVIDIA H100', 'Radeon RX 7900', 'NVIDIA H100'];
  expect(['0', 'radeon', '7900'].map((choice) => chooseAdapter(names, choice))).toEqual([
    names[0],
    names[1],
    names[1],
  ]);
  expect(() => chooseAdapter(names, 'nvidia')).toThrow('several adapters match');
  expect(() => chooseAdapter(names, '2')).toThrow('Hide the other GPUs');
});

test('where Dawn cannot load, the cause is the system and not a driver', () => {
  const failing = `data:text/javascript,${encodeURIComponent('process.dlopen = () => { throw new Error("GLIBCXX_3.4.30 not found") }')}`;
  const { status, stderr } = halftwist('adapters', {
    env: { ...process.env, NODE_OPTIONS: `--import=${failing}` },
  });
  expect(status).toBe(3);
  expect(stderr).toContain(`GLIBCXX_3.4.30 not found. ${dawnHint(process.platform)}`);
  expect(stderr).not.toContain('driver');
  expect(dawnHint('darwin')).toContain('macOS 15');
});
