import type { Segmentation } from '../../engine/image/volume'
import type { ImageFile } from '../image/image-file'

/** A segmentation as it was read. */
export interface SegmentationFile extends Segmentation, Pick<ImageFile, 'forms' | 'notes'> {}
