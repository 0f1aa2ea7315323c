import { FlaskConical } from 'lucide-react'
import type { ReactNode } from 'react'
import { EmptyState } from '../../components/empty-state'
import { Screen } from '../../components/screen'

export function StudyScreen(): ReactNode {
  return (
    <Screen title="Study">
      <EmptyState icon={FlaskConical} title="No study yet">
        Start from a template.
      </EmptyState>
    </Screen>
  )
}
