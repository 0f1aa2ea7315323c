import type { ReactNode } from 'react'
import type { CohortSummary } from '../../main/contract/api/cohorts'
import { useCall } from '../api/hooks'
import { Select } from '../components/controls/select'
import { useNavigation } from './navigation'

/** The cohort that every screen works on: undefined while loading, and null where there is none. */
export function useCohort(): CohortSummary | null | undefined {
  const { data: cohorts } = useCall('cohorts.list', {})
  const chosen = useNavigation(({ cohortId }) => cohortId)
  return cohorts && (cohorts.find(({ id }) => id === chosen) ?? cohorts.at(0) ?? null)
}

/** Shows nothing if there is only one cohort. */
export function CohortSelect(): ReactNode {
  const { data: cohorts = [] } = useCall('cohorts.list', {})
  const cohort = useCohort()
  if (!cohort || cohorts.length < 2) return null
  return (
    <Select
      label="Cohort"
      hideLabel
      width={190}
      options={cohorts.map(({ id, name, patients }) => ({ id, label: `${name} (${patients})` }))}
      value={cohort.id}
      onChange={(cohortId) => useNavigation.setState({ cohortId })}
    />
  )
}
