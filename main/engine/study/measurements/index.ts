import type { Measurement } from '../measurement'
import { frames } from './frames'
import { geometry } from './geometry'
import { perfusion } from './perfusion'
import { place } from './place'
import { response } from './response'
import { lesions, proportion, rimThickness, size } from './sizes'
import { slices } from './slices'
import { vasari } from './vasari'
import { volume } from './volume'
import { voxels } from './voxels'

export const measurements: readonly Measurement[] = [
  volume,
  slices,
  frames,
  perfusion,
  voxels,
  geometry,
  size,
  proportion,
  lesions,
  rimThickness,
  place,
  vasari,
  response,
]
