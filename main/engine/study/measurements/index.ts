import type { Measurement } from '../measurement'
import { frames } from './frames'
import { geometry } from './geometry'
import { perfusion } from './perfusion'
import { slices } from './slices'
import { volume } from './volume'
import { voxels } from './voxels'

export const measurements: readonly Measurement[] = [
  volume,
  slices,
  frames,
  perfusion,
  voxels,
  geometry,
]
