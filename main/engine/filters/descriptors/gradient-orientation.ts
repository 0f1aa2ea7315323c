import * as z from 'zod'
import { foldRun } from '../../image/block'
import { countVoxels } from '../../image/runs'
import type { Volume } from '../../image/volume'
import { evenReach, filter, type FilterInput } from '../filter'
import { Arena } from '../linear/arena'
import { oddWidth, plane } from '../params'
import { wantedRuns, wantedSlices } from '../wanted'
import { windowed, windowedTitles } from './windows'

const binDegrees = 18
const binCount = 360 / binDegrees

/** The 20 bins, then the 19 pairs and the 18 triples of neighbouring bins. */
const sectors = [1, 2, 3].flatMap((bins) =>
  Array.from({ length: binCount + 1 - bins }, (_, first) => ({ first, end: first + bins })),
)

/** The bin after the last, for a voxel with no gradient. */
const noDirection = binCount

/**
 * The slopes of the bin edges within a quarter of the circle. Right angles fall on bin edges and
 * belong to the higher bin, so each edge is moved slightly lower.
 */
const [firstSlope, secondSlope, thirdSlope, fourthSlope, lastSlope] = [1, 2, 3, 4, 5].map((edge) =>
  Math.tan((2 * Math.PI * (edge - 1e-9)) / binCount),
)

/** Turns a gradient into the first quarter and counts the edges that it has passed, which is quicker than its angle. */
function directionBin(dx: number, dy: number): number {
  if (dx === 0 && dy === 0) return noDirection
  const half = +(dy < 0) | (+(dy === 0) & +(dx < 0))
  const quarter = +(dx === 0) | (+(dy !== 0) & (+(dx < 0) ^ half))
  const x = (1 - quarter) * Math.abs(dx) + quarter * Math.abs(dy)
  const y = (1 - quarter) * Math.abs(dy) + quarter * Math.abs(dx)
  const early = +(y >= x * firstSlope) + +(y >= x * secondSlope) + +(y >= x * thirdSlope)
  const bin = 10 * half + 5 * quarter + early + +(y >= x * fourthSlope) + +(y >= x * lastSlope)
  return bin === binCount ? 0 : bin
}

/** Writes the direction bins of a slice at every combination of an x and a y index. */
function writeBins(
  { grid, voxels }: Volume,
  z: number,
  xs: Int32Array,
  ys: Int32Array,
  bins: Uint16Array,
): void {
  const [width, height] = grid.size
  const aspect = grid.spacingMm[0] / grid.spacingMm[1]
  for (let n = 0, to = 0; n < ys.length; n++) {
    const row = width * (ys[n] + height * z)
    const before = ys[n] > 0 ? row - width : row
    const after = ys[n] + 1 < height ? row + width : row
    for (let m = 0; m < xs.length; m++) {
      const x = xs[m]
      const dx = voxels[row + Math.min(x + 1, width - 1)] - voxels[row + Math.max(x - 1, 0)]
      bins[to++] = directionBin(dx, aspect * voxels[after + x] - aspect * voxels[before + x])
    }
  }
}

/** Each sector's share of the window, as a list of the wanted voxels. */
function* sectorShares(input: FilterInput, side: number): Generator<Float64Array> {
  const { image, box } = input
  const runs = wantedRuns(input)
  const count = countVoxels(runs)
  // For each bin edge, how many of a window's gradients lie below it. A sector is a difference of two.
  const perEdge = Math.ceil(count / 4) + 2
  const [arena, shares, below, slice, columns] = Arena.lease([
    count,
    (binCount + 1) * perEdge,
    Math.ceil(((box.size[0] + side) * (box.size[1] + side)) / 4),
    box.size[0] + side,
  ])
  const belowEdge = (edge: number): number => below.byteOffset + 8 * perEdge * edge
  try {
    below.fill(0, 0, perEdge)
    const bins = new Uint16Array(slice.buffer, slice.byteOffset, 4 * slice.length)
    let to = belowEdge(1)
    for (const { z, runs: own, ...spans } of wantedSlices(input, runs, 0)) {
      const [xs, ys] = [spans.columns, spans.rows].map(([first, end], axis) =>
        foldRun(first - (side >> 1), end - first + side - 1, image.grid.size[axis], 'mirror'),
      )
      writeBins(image, z, xs, ys, bins)
      const origin = box.start[0] - spans.columns[0] + xs.length * (box.start[1] - spans.rows[0])
      for (let n = 0; n < own.length; to += 2 * own[n + 3], n += 4) {
        const corner = bins.byteOffset + 2 * (origin + own[n] + xs.length * own[n + 1])
        const [row, length, work] = [2 * xs.length, own[n + 3], columns.byteOffset]
        arena.loops.countBelow(corner, row, length, side, binCount, work, to, 8 * perEdge)
      }
    }
    for (const { first, end } of sectors) {
      arena.loops.writeShares(belowEdge(first), belowEdge(end), count, side ** 2, shares.byteOffset)
      yield shares
    }
  } finally {
    arena.release()
  }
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
  lists: true,
  names: ({ windowVoxels }) =>
    sectors.map(({ first, end }) =>
      windowed(`hog-${first * binDegrees}-${end * binDegrees - 1}`, windowVoxels, 9),
    ),
  reach: ({ windowVoxels }) => evenReach(1 + (windowVoxels >> 1), 2),
  apply: (input, { windowVoxels }) => sectorShares(input, windowVoxels),
})
