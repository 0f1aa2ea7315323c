import { type Grid, identityDirection } from '../../../main/engine/image/volume'
import { drawLayers } from './draw-layers'

/** Starts WebGL and compiles the shaders ahead of the first scan. Without a graphics card, that is slow. */
export function warmUp(): void {
  const grid: Grid = {
    size: [1, 1, 1],
    spacingMm: [1, 1, 1],
    originMm: [0, 0, 0],
    direction: identityDirection,
  }
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 })
  drawLayers(
    canvas.getContext('2d') as CanvasRenderingContext2D,
    { width: 1, height: 1, mmPerPixel: 1, centreMm: [0, 0, 0], right: [1, 0, 0], up: [0, 1, 0] },
    [
      { kind: 'image', grid, data: new Float32Array(1), opacity: 1, smooth: true },
      { kind: 'labels', grid, data: new Uint8Array(4), opacity: 1 },
    ],
  )
}
