import { Boxes } from 'lucide-react'
import type { ReactNode } from 'react'
import { EmptyState } from '../../components/empty-state'
import { Screen } from '../../components/screen'

export function ModelsScreen(): ReactNode {
  return (
    <Screen title="Models">
      <EmptyState icon={Boxes} title="No models yet">
        Every run leaves a model here.
      </EmptyState>
    </Screen>
  )
}
