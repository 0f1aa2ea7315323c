import type { CohortContents, CohortListing } from '../../../main/contract/cohort-listing'
import type { Study } from '../../../main/contract/study'

export interface SectionProps {
  readonly study: Study
  readonly listing: CohortListing & CohortContents
  readonly onChange: (study: Study) => void
}
