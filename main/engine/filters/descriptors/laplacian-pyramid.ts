import { type Box, boxGrid, growBox } from '../../image/box'
import { countVoxels } from '../../image/runs'
import { vec3, voxelCount } from '../../image/volume'
import { evenReach, filter, type FilterInput } from '../filter'
import { lawsKernels } from '../ibsi/laws'
import { Arena } from '../linear/arena'
import { convolveWanted } from '../linear/separable'
import { wantedRuns, type WantedSlice, wantedSlices } from '../wanted'
import { rangeOf, reachGiven } from './grey-levels'
import { haralickMaps, haralickNames, haralickParams } from './haralick'
import { lawsMasks } from './laws-bank'
import { SlicePyramid } from './pyramid-levels'
import { windowed, windowedTitles } from './windows'

const levelCount = 3
const masks = lawsMasks.filter((mask) => mask.includes('L5') && mask !== 'L5L5')

/** Copies a slice's rectangle to an array over a box that holds it. */
function copyRectangle(
  slice: Float64Array,
  width: number,
  { z, columns, rows }: WantedSlice,
  { start, size }: Box,
  target: Float64Array,
): void {
  for (let y = rows[0]; y < rows[1]; y++) {
    const shift = size[0] * (y - start[1] + size[1] * (z - start[2])) - start[0] - width * y
    for (let at = width * y + columns[0]; at < width * y + columns[1]; at++)
      target[at + shift] = slice[at]
  }
}

/** Copies a slice's runs, which are counted from a box's corner, to a list from the place `to` on. */
function copyRuns(
  slice: Float64Array,
  width: number,
  { runs }: WantedSlice,
  { start }: Box,
  list: Float64Array,
  to: number,
): void {
  for (let n = 0; n < runs.length; n += 4) {
    const first = start[0] + runs[n] + width * (start[1] + runs[n + 1])
    for (let at = first; at < first + runs[n + 3]; at++) list[to++] = slice[at]
  }
}

export const laplacianPyramid = filter({
  id: 'laplacian-pyramid',
  version: 1,
  titles: [
    [/^laplacian-(\d)$/, 'Laplacian pyramid level $1'],
    [/^laplacian-([A-Z\d]+)$/, 'Laplacian pyramid Laws $1'],
    ...windowedTitles(`laplacian-(${haralickNames.join('|')})`, 'Laplacian pyramid Haralick $1'),
  ],
  doc: "Three band-pass levels of Burt and Adelson's pyramid at full size, and 21 maps of the first level. These are the 13 Haralick maps and the 8 Laws masks that pair L5 with another kernel. The first level's grey levels span a quarter of the width of `range`, centred on zero.",
  params: haralickParams,
  lists: true,
  names: ({ windowVoxels }) => [
    ...Array.from({ length: levelCount }, (_, n) => `laplacian-${n + 1}`),
    ...haralickNames.map((name) => windowed(`laplacian-${name}`, windowVoxels, 5)),
    ...masks.map((mask) => `laplacian-${mask}`),
  ],
  // Downsampling counts pixels from the slice's corner, so the whole slice is needed.
  reach: ({ range }) => reachGiven(range, evenReach(Infinity, 2)),
  *apply(input, params) {
    const { image, box } = input
    const [width, height] = image.grid.size
    // The first band is filtered again, by Haralick's window and Laws' masks.
    const margin = Math.max(params.windowVoxels >> 1, 2)
    const near = growBox(box, evenReach(margin, 2), image.grid)
    const runs = wantedRuns(input)
    const [arena, first, ...bands] = Arena.lease([
      voxelCount(near),
      ...Array<number>(levelCount).fill(countVoxels(runs)),
    ])
    try {
      const pyramid = new SlicePyramid(width, height, levelCount)
      let listed = 0
      for (const slice of wantedSlices(input, runs, margin)) {
        const voxels = image.voxels.subarray(slice.z * width * height)
        let n = 0
        for (const band of pyramid.bands(voxels, [slice.columns, slice.rows])) {
          if (n === 0) copyRectangle(band, width, slice, near, first)
          copyRuns(band, width, slice, box, bands[n++], listed)
        }
        listed += countVoxels(slice.runs)
      }
      yield* bands
      const [low, high] = params.range ?? rangeOf(image.voxels)
      const ofFirst: FilterInput = {
        ...input,
        image: { grid: boxGrid(image.grid, near), voxels: first },
        box: { ...box, start: vec3((axis) => box.start[axis] - near.start[axis]) },
      }
      yield* haralickMaps(ofFirst, { ...params, range: [(low - high) / 8, (high - low) / 8] })
      yield* convolveWanted(ofFirst, masks.map(lawsKernels), 'mirror')
    } finally {
      arena.release()
    }
  },
})
