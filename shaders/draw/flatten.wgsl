// Resolves the multisampled strip into plain buffers, which the passes of every frame read faster than textures.
import package::draw::frame::frame;
import package::draw::pixel::packPixel;

@group(0) @binding(1) var colour: texture_2d<f32>;
@group(0) @binding(2) var depth: texture_depth_multisampled_2d;
@group(0) @binding(3) var<storage, read_write> solidColour: array<i32>;
@group(0) @binding(4) var<storage, read_write> solidDepth: array<f32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let at = vec2u(frame.solidCorner) + thread.xy;
  if (any(at >= frame.size)) { return; }
  let pixel = at.y * frame.size.x + at.x;
  solidColour[pixel] = packPixel(textureLoad(colour, at, 0));
  solidDepth[pixel] = textureLoad(depth, at, 0);
}
