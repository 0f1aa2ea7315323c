import { countVoxels } from '../../image/runs'
import type { FilterInput } from '../filter'
import { Arena, asWords } from '../linear/arena'
import { wantedRuns, wantedSlices } from '../wanted'
import { quantise, type Range } from './grey-levels'

const featureCount = 13
/** The room that the kernel's tables take, apart from the cells of its matrix. */
const fixedTableValues = 9000

/** Writes n log₂ n by n, as 64-bit whole numbers in which 1 is `unit`. */
function writeTerms(table: Float64Array, unit: number): void {
  const words = asWords(table)
  for (let n = 0; n < table.length; n++) {
    const whole = Math.round((n && n * Math.log2(n)) * unit)
    words[2 * n] = whole % 2 ** 32
    words[2 * n + 1] = whole / 2 ** 32
  }
}

/** Haralick's 13 maps, each a list of the wanted voxels, from sums that are updated as the window slides. */
export function* runningHaralick(
  input: FilterInput,
  windowVoxels: number,
  greyLevels: number,
  limits: Range,
): Generator<Float64Array> {
  const { image, box } = input
  const [width, height] = image.grid.size
  const area = width * height
  const radius = windowVoxels >> 1
  const runs = wantedRuns(input)
  const count = countVoxels(runs)
  // A voxel is in at most eight pairs.
  const maxCount = 8 * windowVoxels ** 2
  const [arena, features, slice, tables, terms, growths, pairs] = Arena.lease([
    featureCount * count,
    Math.ceil(area / 4),
    fixedTableValues + (greyLevels * (greyLevels + 1)) / 2,
    maxCount + 1,
    4 * maxCount,
    6 * Math.min(box.size[0] + 2 * radius, width) * Math.min(box.size[1] + 2 * radius, height),
  ])
  try {
    const unit = 2 ** Math.floor(62 - Math.log2(maxCount * Math.log2(maxCount)))
    writeTerms(terms, unit)
    const addresses = [tables, terms, growths, pairs].map(({ byteOffset }) => byteOffset)
    const { listPairs, prepareHaralick, slideHaralick } = arena.loops
    prepareHaralick(
      slice.byteOffset,
      width,
      height,
      radius,
      greyLevels,
      ...addresses,
      maxCount,
      unit,
    )
    const levels = new Uint16Array(slice.buffer, slice.byteOffset, area)
    let to = features.byteOffset
    for (const { z, runs: own, columns, rows } of wantedSlices(input, runs, radius)) {
      const values = image.voxels.subarray(z * area, (z + 1) * area)
      for (let row = rows[0] * width; row < rows[1] * width; row += width)
        quantise(values, limits, greyLevels, levels, row + columns[0], row + columns[1])
      listPairs(...columns, ...rows)
      for (let n = 0; n < own.length; to += 8 * own[n + 3], n += 4)
        slideHaralick(box.start[0] + own[n], box.start[1] + own[n + 1], own[n + 3], to, 8 * count)
    }
    for (let n = 0; n < featureCount; n++) yield features.subarray(n * count, (n + 1) * count)
  } finally {
    arena.release()
  }
}
