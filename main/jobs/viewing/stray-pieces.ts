import type { ViewingJobs } from '../../contract/jobs/viewing'
import { strayPiece } from '../../contract/viewing'
import { countStrayPieces } from '../../engine/editing/tidy'
import { labelMask } from '../../engine/regions/sets'
import type { Job } from '../job'
import { readMaskFile } from '../masks/mask-files'

export const strayPieces: Job<ViewingJobs['viewing.strayPieces']> = async (file) =>
  countStrayPieces(
    labelMask(await readMaskFile(file)),
    1000 * strayPiece.belowMl,
    strayPiece.apartMm,
  )
