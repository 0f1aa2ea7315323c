import { indexToWorld } from '../../../main/engine/image/geometry'
import { type Attributes, slice, writeSlices } from '../imaging/dicom-files'

/** Writes a volume as a scanner would: one DICOM file for each slice. */
export function writeDicomSeries(folder: string, { grid, voxels }, attributes: Attributes) {
  const [columns, rows, slices] = grid.size
  const [alongRow, alongColumn] = [0, 1].map((axis) => {
    const step = indexToWorld(grid, [1 - axis, axis, 0])
    return step.map((mm, n) => (mm - grid.originMm[n]) / grid.spacingMm[axis])
  })
  const area = columns * rows
  writeSlices(
    folder,
    Array.from({ length: slices }, (_, z) =>
      slice(z, 0, {
        ImagePositionPatient: [...indexToWorld(grid, [0, 0, z])],
        ImageOrientationPatient: [...alongRow, ...alongColumn],
        PixelSpacing: [grid.spacingMm[1], grid.spacingMm[0]],
        Columns: columns,
        Rows: rows,
        PixelData: Buffer.from(Int16Array.from(voxels.subarray(z * area, (z + 1) * area)).buffer),
        ...attributes,
      }),
    ),
  )
}
