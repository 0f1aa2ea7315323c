import type { CohortListing } from '../../../main/contract/cohort-listing'
import type { Study } from '../../../main/contract/study'

export interface SectionProps {
  readonly study: Study
  readonly listing: CohortListing
  readonly onChange: (study: Study) => void
}
