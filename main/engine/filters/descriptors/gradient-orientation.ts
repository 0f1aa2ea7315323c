import * as z from 'zod'
import { evenReach, filter } from '../filter'
import { windowMean } from '../ibsi/mean'
import { centralDifferences } from '../linear/differences'
import { afterStage } from '../linear/separable'
import { oddWidth, plane } from '../params'
import { windowed } from './windows'

const binDegrees = 18
const binCount = 360 / binDegrees

/** The 20 bins, then the 19 pairs and the 18 triples of neighbouring bins. */
const sectors = [1, 2, 3].flatMap((bins) =>
  Array.from({ length: binCount + 1 - bins }, (_, first) => ({ first, end: first + bins })),
)

/** The bin of each gradient's direction, or -1 where there is no gradient. */
function directionBins([dx, dy]: Iterable<Float64Array>): Float64Array {
  return dx.map((x, at) => {
    if (x === 0 && dy[at] === 0) return -1
    // Right angles fall on bin edges, and belong to the bin that they open.
    return Math.floor((Math.atan2(dy[at], x) / (2 * Math.PI) + 1) * binCount + 1e-9) % binCount
  })
}

export const gradientOrientation = filter({
  id: 'gradient-orientation',
  doc: 'Histograms of gradient orientation: the share of the window whose gradient points into a sector, measured from x towards y. There are 20 sectors of 18°, 19 of 36° and 18 of 54°, named like `hog-72-107`.',
  params: z.strictObject({
    windowVoxels: oddWidth(9, 'The width of the square around each voxel.'),
    plane,
  }),
  names: ({ windowVoxels }) =>
    sectors.map(({ first, end }) =>
      windowed(`hog-${first * binDegrees}-${end * binDegrees - 1}`, windowVoxels, 9),
    ),
  reach: ({ windowVoxels }) => evenReach(1 + (windowVoxels >> 1), 2),
  *apply(input, { windowVoxels }) {
    const radius = windowVoxels >> 1
    const [dx, dy] = input.image.grid.spacingMm
    const { image, box } = afterStage(input, evenReach(radius, 2), 'mirror', (over) =>
      directionBins(centralDifferences(over, [1, dx / dy], 'nearest')),
    )
    const bins = new Int8Array(image.voxels)
    const voxels = new Uint8Array(bins.length)
    for (const { first, end } of sectors) {
      for (let at = 0; at < bins.length; at++)
        voxels[at] = Number(bins[at] >= first) & Number(bins[at] < end)
      yield windowMean({ image: { grid: image.grid, voxels }, box }, radius, 2, 'mirror')
    }
  },
})
