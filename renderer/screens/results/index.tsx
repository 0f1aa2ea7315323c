import { ChartSpline } from 'lucide-react'
import type { ReactNode } from 'react'
import { EmptyState } from '../../components/empty-state'
import { Screen } from '../../components/screen'

export function ResultsScreen(): ReactNode {
  return (
    <Screen title="Results">
      <EmptyState icon={ChartSpline} title="No results yet">
        Run a study.
      </EmptyState>
    </Screen>
  )
}
