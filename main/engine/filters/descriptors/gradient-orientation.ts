import * as z from 'zod'
import { voxelCount } from '../../image/volume'
import { evenReach, filter } from '../filter'
import { windowSum } from '../ibsi/mean'
import { centralDifferences } from '../linear/differences'
import { afterStage } from '../linear/separable'
import { oddWidth, plane } from '../params'
import { windowed, windowedTitles } from './windows'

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

function sharesBetween(
  low: Uint32Array,
  high: Uint32Array,
  total: number,
  shares: Float64Array,
): Float64Array {
  for (let at = 0; at < shares.length; at++) shares[at] = (high[at] - low[at]) / total
  return shares
}

export const gradientOrientation = filter({
  id: 'gradient-orientation',
  version: 1,
  titles: windowedTitles('hog-(\\d+)-(\\d+)', 'gradient orientation $1–$2°'),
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
    const response = input.reuse ?? new Float64Array(voxelCount(box))
    // For each bin edge, how many of a window's gradients lie below it. A sector is a difference of two.
    const below = [new Uint32Array(response.length)]
    for (let bin = 0; bin < binCount; bin++) {
      for (let at = 0; at < bins.length; at++) voxels[at] |= Number(bins[at] === bin)
      const marked = { image: { grid: image.grid, voxels }, box, reuse: response }
      below.push(new Uint32Array(windowSum(marked, radius, 2, 'mirror')))
    }
    for (const { first, end } of sectors) {
      const shares = input.reuse ?? new Float64Array(response.length)
      yield sharesBetween(below[first], below[end], windowVoxels ** 2, shares)
    }
  },
})
