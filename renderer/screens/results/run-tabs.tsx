import type { ReactNode } from 'react'
import type { FinishedRun } from '../../../main/contract/run'
import { OutOfDateFigures } from '../../components/exhibits/figure-card'
import { FiguresOfRun } from '../../components/exhibits/synthetic'
import { Tabs } from '../../components/layout/tabs'
import { useStaleness } from './run-list'
import { OutOfDate } from './run-parts'

interface RunTabsProps {
  readonly run: FinishedRun
  /** A tab whose content is `false` is left out. */
  readonly tabs: readonly { id: string; label: string; content: ReactNode }[]
  readonly tab: string
  readonly onTab: (tab: string) => void
}

/** The tabs of a finished run. If the run lacks the chosen tab, its summary is shown. */
export function RunTabs({ run, tabs, tab, onTab }: RunTabsProps): ReactNode {
  const shown = tabs.filter(({ content }) => content !== false)
  const staleness = useStaleness(run)
  return (
    <FiguresOfRun id={run.id}>
      <OutOfDate run={run} />
      <OutOfDateFigures value={staleness !== undefined}>
        <Tabs
          label="Results of the run"
          tabs={shown}
          value={shown.some(({ id }) => id === tab) ? tab : 'summary'}
          onChange={onTab}
        />
      </OutOfDateFigures>
    </FiguresOfRun>
  )
}
