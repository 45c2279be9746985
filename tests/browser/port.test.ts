import { afterAll, expect, test } from 'vitest';
import { portSource } from '../../src/io/port.ts';
import { fieldSamples } from '../../src/lab/field-samples.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { launchBrowser } from '../support/browser.ts';

const browser = await launchBrowser({ webgpu: true });
afterAll(() => browser.close());

/** Runs in the page: compiles the port as GLSL ES 3.00, and reads back the result of its own check. */
function sampleErrorOf(port: string) {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, `${port}\nout float worst; void main() { worst = mobiusSampleError(); }`],
    [gl.FRAGMENT_SHADER, 'precision highp float; out vec4 colour; void main() { colour = vec4(0.0); }'],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.transformFeedbackVaryings(program, ['worst'], gl.SEPARATE_ATTRIBS);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  const result = Float32Array.of(NaN);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, result, gl.STREAM_READ);
  gl.enable(gl.RASTERIZER_DISCARD);
  gl.beginTransformFeedback(gl.POINTS);
  gl.drawArrays(gl.POINTS, 0, 1);
  gl.endTransformFeedback();
  gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, result);
  return result[0];
}

test.each([{}, { law: 'hooke', radius: 30, halfWidth: 4, hookeRate: 0.01 }])(
  'the GLSL port of %j passes its own check in WebGL, and fails it with a wrong constant',
  async (settings) => {
    const { mobius } = parseScene({ version: 1, forces: { mobius: settings }, bodies: [] }).forces;
    const port = portSource('.glsl', mobius, fieldSamples(mobius));
    const page = await browser.newPage();
    expect(await page.evaluate(sampleErrorOf, port)).toBeLessThan(0.001);
    expect(
      await page.evaluate(sampleErrorOf, port.replace('TARGET_HEIGHT = 2.0', 'TARGET_HEIGHT = 2.5')),
    ).toBeGreaterThan(0.001);
  },
);
