import { Users } from 'lucide-react'
import type { ReactNode } from 'react'
import { EmptyState } from '../../components/empty-state'
import { Screen } from '../../components/screen'

export function CohortScreen(): ReactNode {
  return (
    <Screen title="Cohort">
      <EmptyState icon={Users} title="No patients yet">
        Import a manifest or a folder of scans.
      </EmptyState>
    </Screen>
  )
}
