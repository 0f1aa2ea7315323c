import * as z from 'zod'
import { slidingGlcm } from '../../features/texture/sliding-glcm'
import { readBlock } from '../../image/block'
import { crop, growBox, uncrop } from '../../image/box'
import { type Vec3, vec3, voxelCount } from '../../image/volume'
import { evenReach, filter, type FilterInput } from '../filter'
import { oddWidth, plane } from '../params'
import { greyLevels, quantise, range, rangeOf, reachGiven } from './grey-levels'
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

export function* haralickMaps(
  { image, box, wanted, reuse }: FilterInput,
  params: z.output<typeof haralickParams>,
): Generator<Float64Array> {
  const radius = evenReach(params.windowVoxels >> 1, 2)
  const near = growBox(box, radius, image.grid)
  const { grid, voxels } = crop(image, near)
  const levels = quantise(voxels, params.range ?? rangeOf(image.voxels), params.greyLevels)
  const within = { start: vec3((axis) => box.start[axis] - near.start[axis]), size: box.size }
  const centres = uncrop(wanted ?? new Uint8Array(voxelCount(box)).fill(1), within, grid).voxels
  for (const map of slidingGlcm(
    levels,
    near.size,
    params.greyLevels,
    radius,
    directions,
    Object.values(featureIds),
    centres,
  )) {
    yield readBlock({ grid, voxels: map }, within, 'nearest', reuse)
  }
}

export const haralick = filter({
  id: 'haralick',
  version: 1,
  titles: windowedTitles(`haralick-(${haralickNames.join('|')})`, 'Haralick $1'),
  doc: "Haralick's 13 features of the symmetric co-occurrence matrix of the window around each voxel, with the four directions merged. Logarithms are to base 2.",
  params: haralickParams,
  names: ({ windowVoxels }) =>
    haralickNames.map((name) => windowed(`haralick-${name}`, windowVoxels, 5)),
  reach: ({ windowVoxels, range }) => reachGiven(range, evenReach(windowVoxels >> 1, 2)),
  apply: haralickMaps,
})
