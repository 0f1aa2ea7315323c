import { EigenvalueDecomposition } from 'ml-matrix'
import { boundingBox, crop } from '../../image/box'
import { type Mask, voxelVolumeMm3 } from '../../image/volume'
import { shareAcrossMidline } from '../../regions/sides'
import { mean } from '../../statistics/descriptive'
import { eachRegion, measure } from '../measurement'

/** The positions of a mask's voxels along each voxel axis, about their mean. */
function centredPositionsMm({ grid, voxels }: Mask): number[][] {
  const positions: number[][] = [[], [], []]
  for (let z = 0, at = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      for (let x = 0; x < grid.size[0]; x++, at++) {
        if (!voxels[at]) continue
        positions[0].push(x * grid.spacingMm[0])
        positions[1].push(y * grid.spacingMm[1])
        positions[2].push(z * grid.spacingMm[2])
      }
    }
  }
  return positions.map((along) => {
    const centre = mean(along)
    return along.map((position) => position - centre)
  })
}

/** The distance between the two outermost voxel centres along the first principal axis. */
function principalDiameterMm(positions: readonly number[][]): number {
  const scatter = positions.map((a) =>
    positions.map((b) => a.reduce((sum, value, n) => sum + value * b[n], 0)),
  )
  const { eigenvectorMatrix } = new EigenvalueDecomposition(scatter, { assumeSymmetric: true })
  const [a, b, c] = eigenvectorMatrix.getColumn(2)
  const along = positions[0].map((x, n) => a * x + b * positions[1][n] + c * positions[2][n])
  return along.reduce((x, y) => Math.max(x, y)) - along.reduce((x, y) => Math.min(x, y))
}

export const geometry = measure({
  id: 'geometry',
  version: 1,
  doc: "Each region's volume in mm³, its diameter in mm along its first principal axis, and the share of it across the midline from its centre of mass.",
  params: {},
  needs: () => ['brain', 'midline'],
  quantities: () => [
    { name: 'volume', title: 'volume (mm³)', isSize: true },
    { name: 'diameter', title: 'diameter along the principal axis (mm)', isSize: true },
    { name: 'across-midline', title: 'share across the midline' },
  ],
  measure: (work) => {
    const { midline } = work.subject.anatomy
    if (!midline) throw new Error('Geometry is measured with a midline')
    return eachRegion(work, (mask) => {
      const box = boundingBox(mask)
      if (!box) return [0, NaN, NaN]
      const region = crop(mask, box)
      const positions = centredPositionsMm(region)
      return [
        positions[0].length * voxelVolumeMm3(mask.grid),
        principalDiameterMm(positions),
        shareAcrossMidline(region, midline),
      ]
    })
  },
})
