// Copies the solids' resolved colour, and the first sample of their depth, into storage buffers. The splat and
// composite passes run every frame, and read buffers faster than textures.
import constants::WORKGROUP_SIDE;
import package::draw::common::frame::frame;
import package::draw::common::packing::packPixel;

@group(0) @binding(1) var colour: texture_2d<f32>;
@group(0) @binding(2) var depth: texture_depth_multisampled_2d;
@group(0) @binding(3) var<storage, read_write> solidColour: array<i32>;
@group(0) @binding(4) var<storage, read_write> solidDepth: array<f32>;

@compute @workgroup_size(WORKGROUP_SIDE, WORKGROUP_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let texel = vec2u(frame.solidsMin) + thread.xy;
  if (any(texel >= frame.size)) { return; }
  let pixel = texel.y * frame.size.x + texel.x;
  solidColour[pixel] = packPixel(textureLoad(colour, texel, 0));
  solidDepth[pixel] = textureLoad(depth, texel, 0);
}
