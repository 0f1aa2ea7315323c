import { indexToWorld } from '../../main/engine/image/geometry'
import type { Volume } from '../../main/engine/image/volume'
import { slice, writeSlices } from '../unit/imaging/dicom-files'

export function slicesOf({ grid, voxels }: Volume) {
  const [Columns, Rows, depth] = grid.size
  return Array.from({ length: depth }, (_, z) => ({
    values: voxels.slice(z * Columns * Rows, (z + 1) * Columns * Rows),
    place: {
      Columns,
      Rows,
      PixelSpacing: grid.spacingMm.slice(0, 2),
      ImagePositionPatient: [...indexToWorld(grid, [0, 0, z])],
    },
  }))
}

/** The volume is upright, and has 16 bits a voxel. */
export function writeDicomSeries(folder: string, volume: Volume) {
  writeSlices(
    folder,
    slicesOf(volume).map(({ values, place }) =>
      slice(0, 0, {
        ...place,
        FrameOfReferenceUID: '2.25.400',
        PixelData: Buffer.from(values.buffer),
      }),
    ),
  )
}
