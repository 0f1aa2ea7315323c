import * as z from 'zod'
import { slidingGlcm } from '../../features/texture/sliding-glcm'
import { crop, growBox, uncrop } from '../../image/box'
import { runsOf } from '../../image/runs'
import { type Vec3, vec3, voxelCount } from '../../image/volume'
import { evenReach, filter, type FilterInput } from '../filter'
import { oddWidth, plane } from '../params'
import { listOver } from '../wanted'
import { greyLevels, quantise, type Range, range, rangeOf, reachGiven } from './grey-levels'
import { runningHaralick } from './running-haralick'
import { windowed, windowedTitles } from './windows'

/** Haralick's first 13 features by his names, and the co-occurrence features that they are. */
const featureIds = {
  energy: 'energy',
  contrast: 'contrast',
  correlation: 'corr',
  variance: 'joint_var',
  'inverse-difference-moment': 'inv_diff_mom',
  'sum-average': 'sum_avg',
  'sum-variance': 'sum_var',
  'sum-entropy': 'sum_entr',
  entropy: 'joint_entr',
  'difference-variance': 'diff_var',
  'difference-entropy': 'diff_entr',
  'information-1': 'info_corr1',
  'information-2': 'info_corr2',
}

const directions: Vec3[] = [
  [1, 0, 0],
  [1, 1, 0],
  [0, 1, 0],
  [-1, 1, 0],
]

export const haralickNames = Object.keys(featureIds)

export const haralickParams = z.strictObject({
  windowVoxels: oddWidth(5, 'The width of the square whose pairs of neighbours are counted.'),
  greyLevels: greyLevels(64),
  range,
  plane,
})

/** Counts each window's matrix afresh, and measures it as the co-occurrence family does. */
function* windowByWindow(
  input: FilterInput,
  windowVoxels: number,
  greyLevels: number,
  limits: Range,
): Generator<Float64Array> {
  const { image, box, wanted } = input
  const radius = evenReach(windowVoxels >> 1, 2)
  const near = growBox(box, radius, image.grid)
  const { grid, voxels } = crop(image, near)
  const levels = quantise(voxels, limits, greyLevels)
  const within = { start: vec3((axis) => box.start[axis] - near.start[axis]), size: box.size }
  const centres = uncrop(wanted ?? new Uint8Array(voxelCount(box)).fill(1), within, grid).voxels
  const runs = runsOf(centres, near.size)
  const ids = Object.values(featureIds)
  for (const map of slidingGlcm(levels, near.size, greyLevels, radius, directions, ids, centres))
    yield listOver(runs, near.size, map)
}

/**
 * Each map as a list of the wanted voxels. Running sums are five times faster, but round
 * differently. These maps have many tied values, so that would change histogram features by up to
 * 2%.
 */
export function haralickMaps(
  input: FilterInput,
  { windowVoxels, greyLevels, range }: z.output<typeof haralickParams>,
): Iterable<Float64Array> {
  const measure = input.lastDigitsMatter ? windowByWindow : runningHaralick
  return measure(input, windowVoxels, greyLevels, range ?? rangeOf(input.image.voxels))
}

export const haralick = filter({
  id: 'haralick',
  version: 1,
  titles: windowedTitles(`haralick-(${haralickNames.join('|')})`, 'Haralick $1'),
  doc: "Haralick's 13 features of the symmetric co-occurrence matrix of the window around each voxel, with the four directions merged. Logarithms are to base 2.",
  params: haralickParams,
  lists: true,
  names: ({ windowVoxels }) =>
    haralickNames.map((name) => windowed(`haralick-${name}`, windowVoxels, 5)),
  reach: ({ windowVoxels, range }) => reachGiven(range, evenReach(windowVoxels >> 1, 2)),
  apply: haralickMaps,
})
