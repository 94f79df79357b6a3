@group(0) @binding(0) var bitmap: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

@vertex
fn place(@location(0) position: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) colour: vec4<f32>) -> Corner {
    return Corner(vec4(position, 0.0, 1.0), uv, colour);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4<f32> {
    return textureSample(bitmap, bilinear, corner.uv) * corner.colour;
}
