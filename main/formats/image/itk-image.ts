import type { Image } from 'itk-wasm'
import { type Grid, type Vec3, vec3, type Volume, type Voxels } from '../../engine/image/volume'
import { voxelTypeOf } from './voxel-bytes'

export function toItkImage({ grid, voxels }: Volume): Image {
  const type = voxelTypeOf(voxels)
  const componentType = type === 'float' ? 'float32' : type === 'double' ? 'float64' : type
  return {
    imageType: { dimension: 3, componentType, pixelType: 'Scalar', components: 1 },
    name: 'image',
    size: [...grid.size],
    spacing: [...grid.spacingMm],
    origin: [...grid.originMm],
    direction: Float64Array.from(grid.direction),
    metadata: new Map(),
    // The runtime copies the whole buffer, whatever part of it the array views.
    data: voxels.byteLength === voxels.buffer.byteLength ? voxels : voxels.slice(),
  }
}

/** The first three axes of an image of any dimension. */
function itkGrid({ size, spacing, origin, direction }: Image): Grid {
  const n = size.length
  const row = (i: number): Vec3 =>
    vec3((j) => Number(i < n && j < n ? direction[n * i + j] : i === j))
  return {
    size: vec3((axis) => size[axis] ?? 1),
    spacingMm: vec3((axis) => spacing[axis] ?? 1),
    originMm: vec3((axis) => origin[axis] ?? 0),
    direction: [...row(0), ...row(1), ...row(2)],
  }
}

function itkVoxels({ data }: Image): Voxels {
  if (!data) throw new Error('An ITK image has no voxels')
  if (data instanceof BigInt64Array || data instanceof BigUint64Array) {
    return Float64Array.from<bigint>(data, Number)
  }
  // The runtime returns shared memory, which cannot be sent between processes, so copy it.
  return (data as Voxels).slice()
}

export function fromItkImage(image: Image): Volume {
  return { grid: itkGrid(image), voxels: itkVoxels(image) }
}
