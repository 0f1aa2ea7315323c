import * as three from 'three'
import type { Range } from '../../../main/engine/editing/appearance'
import { axisOf } from '../../../main/engine/editing/vectors'
import { indexToWorld } from '../../../main/engine/image/geometry'
import type { Grid } from '../../../main/engine/image/volume'
import type { PaneGeometry } from '../pane-geometry'
import { drawScene } from './gl'
import { fragmentShaders, vertexShader } from './slice-shaders'

/** One slice of a volume, ready to be drawn: values for an image or a map, and RGBA for labels. */
export interface Layer {
  readonly kind: keyof typeof fragmentShaders
  readonly grid: Grid
  readonly data: Float32Array | Uint8Array
  readonly opacity: number
  readonly range?: Range
  readonly smooth?: boolean
  /** The red, green and blue of an image's brightest value. */
  readonly tint?: readonly number[]
  /** Uses additive blending, and so does not cover the layers below. */
  readonly adds?: boolean
  /** In CSS pixels; see the shaders. */
  readonly pixels?: number
}

type Framing = Pick<PaneGeometry, 'width' | 'height' | 'mmPerPixel' | 'centreMm' | 'right' | 'up'>

type Sheet = three.Mesh<three.PlaneGeometry, three.ShaderMaterial>

const square = new three.PlaneGeometry()

/** Cached between drawings, or three.js would compile their shaders each time. */
const sheets = new Map<string, Sheet>()

function sheetFor(kind: Layer['kind'], order: number): Sheet {
  const id = `${kind} ${order}`
  const sheet =
    sheets.get(id) ??
    new three.Mesh(
      square,
      new three.ShaderMaterial({
        vertexShader,
        fragmentShader: fragmentShaders[kind],
        uniforms: {
          voxels: { value: null },
          range: { value: [0, 1] },
          opacity: { value: 1 },
          pixels: { value: 0 },
          tint: { value: [1, 1, 1] },
        },
        transparent: true,
        depthTest: false,
        side: three.DoubleSide,
        forceSinglePass: true,
      }),
    )
  sheets.set(id, Object.assign(sheet, { renderOrder: order, matrixAutoUpdate: false }))
  return sheet
}

function textureOf({ kind, grid: { size }, data, smooth }: Layer): three.DataTexture {
  const texture =
    kind === 'labels'
      ? new three.DataTexture(data, size[0], size[1])
      : new three.DataTexture(data, size[0], size[1], three.RedFormat, three.FloatType)
  if (smooth) texture.magFilter = texture.minFilter = three.LinearFilter
  texture.needsUpdate = true
  return texture
}

/** Lays the unit square over a slice's voxels, out to their outer faces, in world coordinates. */
function place({ matrix }: Sheet, grid: Grid): void {
  const [x, y, z] = [0, 1, 2].map((axis) =>
    new three.Vector3(...axisOf(grid, axis)).multiplyScalar(grid.size[axis] * grid.spacingMm[axis]),
  )
  const middle = indexToWorld(grid, [(grid.size[0] - 1) / 2, (grid.size[1] - 1) / 2, 0])
  matrix.makeBasis(x, y, z).setPosition(...middle)
}

function cameraFor({ width, height, mmPerPixel, centreMm, ...axes }: Framing): three.Camera {
  const [x, y] = [(width * mmPerPixel) / 2, (height * mmPerPixel) / 2]
  const camera = new three.OrthographicCamera(-x, x, y, -y, -10, 10)
  const [right, up] = [new three.Vector3(...axes.right), new three.Vector3(...axes.up)]
  camera.setRotationFromMatrix(new three.Matrix4().makeBasis(right, up, right.clone().cross(up)))
  camera.position.set(...centreMm)
  return camera
}

export function drawLayers(
  target: CanvasRenderingContext2D,
  pane: Framing,
  layers: readonly Layer[],
): void {
  const scene = new three.Scene()
  const textures = layers.map(textureOf)
  layers.forEach(
    ({ kind, grid, opacity, range = [0, 1], pixels = 0, tint = [1, 1, 1], adds }, order) => {
      const sheet = sheetFor(kind, order)
      const values = {
        voxels: textures[order],
        range,
        opacity,
        tint,
        pixels: pixels * devicePixelRatio,
      }
      for (const [name, value] of Object.entries(values))
        sheet.material.uniforms[name].value = value
      sheet.material.blending = adds ? three.AdditiveBlending : three.NormalBlending
      place(sheet, grid)
      scene.add(sheet)
    },
  )
  drawScene(target, scene, cameraFor(pane))
  for (const texture of textures) texture.dispose()
}
