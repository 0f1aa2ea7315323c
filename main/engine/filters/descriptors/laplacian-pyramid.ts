import { type Box, crop, growBox, wholeBox } from '../../image/box'
import { type Grid, type Vec3, vec3, type Volume, voxelCount } from '../../image/volume'
import { evenReach, filter, type FilterInput } from '../filter'
import { lawsKernels } from '../ibsi/laws'
import { identity } from '../linear/kernel'
import { convolve, convolveEach } from '../linear/separable'
import { rangeOf, reachGiven } from './grey-levels'
import { haralickMaps, haralickNames, haralickParams } from './haralick'
import { lawsMasks } from './laws-bank'
import { windowed, windowedTitles } from './windows'

const levelCount = 3
const masks = lawsMasks.filter((mask) => mask.includes('L5') && mask !== 'L5L5')

/** Burt and Adelson's binomial kernel. Reflecting about the edge pixel keeps even pixels even. */
function blur(image: Volume, gain: number): Float64Array {
  const [x, y] = image.grid.size.map((length) =>
    length === 1 ? identity : [1, 4, 6, 4, 1].map((weight) => (gain * weight) / 16),
  )
  return convolve({ image, box: wholeBox(image.grid) }, [x, y, identity], 'reflect')
}

/** Copies between the even pixels of each slice and a volume of half the width and height. */
function copyEven(size: Vec3, fine: Float64Array, coarse: Float64Array, toCoarse: boolean): void {
  for (let z = 0, n = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y += 2) {
      for (let at = size[0] * (y + size[1] * z), end = at + size[0]; at < end; at += 2, n++) {
        if (toCoarse) coarse[n] = fine[at]
        else fine[at] = coarse[n]
      }
    }
  }
}

function reduce(image: Volume): Volume<Float64Array> {
  const [width, height, depth] = image.grid.size
  const grid: Grid = { ...image.grid, size: [Math.ceil(width / 2), Math.ceil(height / 2), depth] }
  const voxels = new Float64Array(voxelCount(grid))
  copyEven(image.grid.size, blur(image, 1), voxels, true)
  return { grid, voxels }
}

function expand(coarser: Float64Array, grid: Grid): Float64Array {
  const voxels = new Float64Array(voxelCount(grid))
  copyEven(grid.size, voxels, coarser, false)
  return blur({ grid, voxels }, 2)
}

/** What the bands over a box draw on. It starts on a pixel that every level keeps. */
function surroundings(box: Box, grid: Grid, windowVoxels: number): Box {
  const period = 2 ** levelCount
  // Each level blurs by two of its pixels on the way down, and again on the way up.
  const reach = Math.max(4 * (period - 1), 4 + (windowVoxels >> 1))
  const { start, size } = growBox(box, evenReach(reach, 2), grid)
  const slack = vec3((axis) => (axis < 2 ? start[axis] % period : 0))
  return {
    start: vec3((axis) => start[axis] - slack[axis]),
    size: vec3((axis) => size[axis] + slack[axis]),
  }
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
  version: 1,
  titles: [
    [/^laplacian-(\d)$/, 'Laplacian pyramid level $1'],
    [/^laplacian-([A-Z\d]+)$/, 'Laplacian pyramid Laws $1'],
    ...windowedTitles(`laplacian-(${haralickNames.join('|')})`, 'Laplacian pyramid Haralick $1'),
  ],
  doc: "Three band-pass levels of Burt and Adelson's pyramid at full size, and 21 maps of the first level. These are the 13 Haralick maps and the 8 Laws masks that pair L5 with another kernel. The first level's grey levels span a quarter of the width of `range`, centred on zero.",
  params: haralickParams,
  names: ({ windowVoxels }) => [
    ...Array.from({ length: levelCount }, (_, n) => `laplacian-${n + 1}`),
    ...haralickNames.map((name) => windowed(`laplacian-${name}`, windowVoxels, 5)),
    ...masks.map((mask) => `laplacian-${mask}`),
  ],
  // Which pixels are kept is counted from the slice's corner, so all of the slice is needed.
  reach: ({ range }) => reachGiven(range, evenReach(Infinity, 2)),
  *apply({ image, box: inImage, wanted, reuse }, params) {
    const near = surroundings(inImage, image.grid, params.windowVoxels)
    const box = { ...inImage, start: vec3((axis) => inImage.start[axis] - near.start[axis]) }
    const [first, ...coarser] = bands(crop(image, near))
    for (const band of [first, ...coarser]) yield crop(band, box).voxels
    const [low, high] = params.range ?? rangeOf(image.voxels)
    const input: FilterInput = { image: first, box, wanted, reuse }
    yield* haralickMaps(input, { ...params, range: [(low - high) / 8, (high - low) / 8] })
    yield* convolveEach(input, masks.map(lawsKernels), 'mirror', reuse)
  },
})
