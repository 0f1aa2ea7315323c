import { type Box, crop, wholeBox } from '../../image/box'
import { type Grid, type Vec3, type Volume, voxelCount } from '../../image/volume'
import { evenReach, filter, type FilterInput } from '../filter'
import { lawsKernels } from '../ibsi/laws'
import { identity } from '../linear/kernel'
import { convolve, convolveEach } from '../linear/separable'
import { rangeOf, reachGiven } from './grey-levels'
import { haralickMaps, haralickNames, haralickParams } from './haralick'
import { lawsMasks } from './laws-bank'
import { windowed } from './windows'

const levelCount = 3
const masks = lawsMasks.filter((mask) => mask.includes('L5') && mask !== 'L5L5')

/** Burt and Adelson's binomial kernel. Reflecting about the edge pixel keeps even pixels even. */
function blur(image: Volume, gain: number): Float64Array {
  const [x, y] = image.grid.size.map((length) =>
    length === 1 ? identity : [1, 4, 6, 4, 1].map((weight) => (gain * weight) / 16),
  )
  return convolve({ image, box: wholeBox(image.grid) }, [x, y, identity], 'reflect')
}

/** Visits the even pixels of each slice, with their offsets at full and at half size. */
function forEachEven(
  [width, height, depth]: Vec3,
  visit: (fine: number, coarse: number) => void,
): void {
  for (let z = 0, coarse = 0; z < depth; z++) {
    for (let y = 0; y < height; y += 2)
      for (let x = 0; x < width; x += 2) visit(x + width * (y + height * z), coarse++)
  }
}

function reduce(image: Volume): Volume<Float64Array> {
  const [width, height, depth] = image.grid.size
  const grid: Grid = { ...image.grid, size: [Math.ceil(width / 2), Math.ceil(height / 2), depth] }
  const blurred = blur(image, 1)
  const voxels = new Float64Array(voxelCount(grid))
  forEachEven(image.grid.size, (fine, coarse) => (voxels[coarse] = blurred[fine]))
  return { grid, voxels }
}

function expand(coarser: Float64Array, grid: Grid): Float64Array {
  const voxels = new Float64Array(voxelCount(grid))
  forEachEven(grid.size, (fine, coarse) => (voxels[fine] = coarser[coarse]))
  return blur({ grid, voxels }, 2)
}

/** Each level of the Gaussian pyramid less the next, brought back to full size. */
function* bands(image: Volume): Generator<Volume<Float64Array>> {
  const finerGrids: Grid[] = []
  for (let level = image; finerGrids.length < levelCount;) {
    const next = reduce(level)
    const band = expand(next.voxels, level.grid)
    for (let at = 0; at < band.length; at++) band[at] = level.voxels[at] - band[at]
    yield { grid: image.grid, voxels: finerGrids.reduceRight(expand, band) }
    finerGrids.push(level.grid)
    level = next
  }
}

export const laplacianPyramid = filter({
  id: 'laplacian-pyramid',
  doc: "Three band-pass levels of Burt and Adelson's pyramid at full size, then, of the first level, the 13 Haralick maps and the 8 Laws masks that pair L5 with another. The first level's grey levels span a quarter of the width of `range`, centred on zero.",
  params: haralickParams,
  names: ({ windowVoxels }) => [
    ...Array.from({ length: levelCount }, (_, n) => `laplacian-${n + 1}`),
    ...haralickNames.map((name) => windowed(`laplacian-${name}`, windowVoxels, 5)),
    ...masks.map((mask) => `laplacian-${mask}`),
  ],
  // Which pixels are kept is counted from the slice's corner, so all of the slice is needed.
  reach: ({ range }) => reachGiven(range, evenReach(Infinity, 2)),
  *apply({ image, box: inImage, wanted, reuse }, params) {
    const [width, height] = image.grid.size
    const slices = crop(image, {
      start: [0, 0, inImage.start[2]],
      size: [width, height, inImage.size[2]],
    })
    const box: Box = { start: [inImage.start[0], inImage.start[1], 0], size: inImage.size }
    const [first, ...coarser] = bands(slices)
    for (const band of [first, ...coarser]) yield crop(band, box).voxels
    const [low, high] = params.range ?? rangeOf(image.voxels)
    const input: FilterInput = { image: first, box, wanted, reuse }
    yield* haralickMaps(input, { ...params, range: [(low - high) / 8, (high - low) / 8] })
    yield* convolveEach(input, masks.map(lawsKernels), 'mirror', reuse)
  },
})
