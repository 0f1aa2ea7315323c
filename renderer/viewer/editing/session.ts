import type { EditHeader } from '../../../main/contract/viewing'
import type { Segmentation } from '../../../main/engine/image/volume'

/** A mask that is being edited. Its layers are changed in place. */
export interface Session {
  readonly examId: number
  readonly header: Omit<EditHeader, 'labels'>
  readonly segmentation: Segmentation
}
