import type { Input } from '../api/invoke'
import type { Comparison } from './view'

/** What `openViewer` shows. */
export interface ViewerTarget {
  /** `{ examId }`, or `{ patient, exam?, cohort? }` by the names that results give. */
  readonly subject: Input<'viewing.exam'>
  readonly sequence?: string
  /** The exams that Previous and Next step through. */
  readonly examIds?: readonly number[]
  /** An unsaved alignment correction to reopen. */
  readonly comparison?: Comparison
  /** Opens with a segmentation tool selected. */
  readonly mend?: boolean
  /** A study to try on this exam. Its regions are shown at once, and its features can be mapped. */
  readonly study?: Pick<Input<'viewing.regions'>, 'preprocessing' | 'regions'> &
    Partial<Pick<Input<'viewing.maps'>, 'features'>>
}
