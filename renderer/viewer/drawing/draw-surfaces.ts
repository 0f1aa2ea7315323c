import * as three from 'three'
import type { Surface } from '../../../main/engine/editing/surface'
import { markerOf } from '../../../main/engine/editing/slices'
import type { Vec3 } from '../../../main/engine/image/volume'
import type { Size } from '../pane-geometry'
import { drawScene } from './gl'
import { inks, type Pen } from './pen'

/** The camera's angles, in radians. With both at zero it faces the patient. */
export interface Orbit {
  readonly turn: number
  readonly rise: number
  readonly zoom: number
}

// Lit from the camera. A shell is transparent where it faces the camera and opaque at its edge,
// like glass.
const material = (colour: string, clear: number): three.ShaderMaterial =>
  new three.ShaderMaterial({
    uniforms: {
      colour: { value: new three.Color().setStyle(colour, three.LinearSRGBColorSpace) },
      clear: { value: clear },
    },
    transparent: clear > 0,
    depthWrite: clear === 0,
    vertexShader: /* glsl */ `
      varying vec3 facing;
      void main() {
        facing = normalMatrix * normal;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: /* glsl */ `
      varying vec3 facing;
      uniform vec3 colour;
      uniform float clear;
      void main() {
        vec3 normal = normalize(facing);
        float light = 0.3 + 0.7 * max(dot(normal, vec3(-0.3, 0.4, 0.866)), 0.0);
        gl_FragColor = vec4(colour * mix(light, 1.0, clear * 0.6), 1.0 - clear * pow(abs(normal.z), 0.3));
      }`,
  })

export type Shape = three.Mesh<three.BufferGeometry, three.ShaderMaterial>

/** `clear` runs from 0 for a solid to 1 for glass. */
export function shapeOf({ positions, triangles }: Surface, colour: string, clear: number): Shape {
  const geometry = new three.BufferGeometry()
    .setAttribute('position', new three.BufferAttribute(positions, 3))
    .setIndex(new three.BufferAttribute(triangles, 1))
  geometry.computeVertexNormals()
  return new three.Mesh(geometry, material(colour, clear))
}

export function cameraAt(
  { turn, rise, zoom }: Orbit,
  centreMm: Vec3,
  spanMm: number,
  size: Size,
): three.Camera {
  const scale = (0.6 * spanMm) / zoom / Math.min(size.width, size.height)
  const [x, y] = [scale * size.width, scale * size.height]
  const camera = new three.OrthographicCamera(-x, x, y, -y, -2 * spanMm, 2 * spanMm)
  camera.up.set(0, 0, 1)
  camera.position
    .set(Math.sin(turn) * Math.cos(rise), -Math.cos(turn) * Math.cos(rise), Math.sin(rise))
    .add(new three.Vector3(...centreMm))
  camera.lookAt(...centreMm)
  return camera
}

/** Shapes are drawn in order, so a shell must come after what it encloses. */
export function drawSurfaces(
  target: CanvasRenderingContext2D,
  shapes: readonly Shape[],
  camera: three.Camera,
): void {
  const scene = new three.Scene()
  shapes.forEach((shape, renderOrder) => scene.add(Object.assign(shape, { renderOrder })))
  drawScene(target, scene, camera)
}

/** Draws axes for the patient's left, front and top in a corner. */
export function drawCompass(pen: Pen, camera: three.Camera, { height }: Size): void {
  const [x, y] = [44, height - 44]
  const directions: Vec3[] = [
    [1, 0, 0],
    [0, -1, 0],
    [0, 0, 1],
  ]
  for (const direction of directions) {
    const seen = new three.Vector3(...direction).applyQuaternion(camera.quaternion.clone().invert())
    pen.line(
      [
        [x, y],
        [x + 22 * seen.x, y - 22 * seen.y],
      ],
      inks.text,
    )
    pen.text(markerOf(direction), [x + 32 * seen.x, y - 32 * seen.y], 'center', inks.marker)
  }
}
