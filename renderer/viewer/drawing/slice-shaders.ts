import { channelsOf } from '../../../main/engine/editing/appearance'
import { mapColours } from './colour-scale'

/** Stands for NaN in a texture, since shaders may not distinguish NaN from numbers. */
export const missing = -3e38

export const vertexShader = /* glsl */ `
  varying vec2 place;
  void main() {
    place = uv;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`

const inputs = /* glsl */ `
  varying vec2 place;
  uniform sampler2D voxels;
  uniform vec2 range;
  uniform float opacity;
  uniform float pixels;
  float shareOf(float value) {
    return (value - range.x) / (range.y - range.x);
  }`

const stops = mapColours.map((colour) => `vec3(${channelsOf(colour).join()})`)

/** `pixels` is the side of a checkerboard's squares for an image, and the outline's width for labels. */
export const fragmentShaders = {
  image: /* glsl */ `${inputs}
    uniform vec3 tint;
    void main() {
      vec2 square = floor(gl_FragCoord.xy / max(pixels, 1.0));
      float shown = pixels > 0.0 ? mod(square.x + square.y, 2.0) : opacity;
      gl_FragColor = vec4(tint * clamp(shareOf(texture2D(voxels, place).r), 0.0, 1.0), shown);
    }`,

  map: /* glsl */ `${inputs}
    const vec3 stops[${stops.length}] = vec3[](${stops.join()});
    void main() {
      float value = texture2D(voxels, place).r;
      if (value < ${missing / 2}) discard;
      float at = clamp(shareOf(value), 0.0, 0.9999) * ${stops.length - 1}.0;
      gl_FragColor = vec4(mix(stops[int(at)], stops[int(at) + 1], fract(at)) / 255.0, opacity);
    }`,

  labels: /* glsl */ `${inputs}
    void main() {
      vec2 across = pixels * dFdx(place);
      vec2 up = pixels * dFdy(place);
      vec4 own = textureLod(voxels, place, 0.0);
      if (own.a == 0.0) discard;
      bool inner = own == textureLod(voxels, place + across, 0.0)
        && own == textureLod(voxels, place - across, 0.0)
        && own == textureLod(voxels, place + up, 0.0)
        && own == textureLod(voxels, place - up, 0.0);
      gl_FragColor = vec4(own.rgb, inner ? opacity : 1.0);
    }`,
}
