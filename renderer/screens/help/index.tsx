import { ArrowLeft } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useCallback, useRef, useState } from 'react'
import { Autocomplete } from 'react-aria-components'
import { useNavigation } from '../../app/navigation'
import { IconButton } from '../../components/controls/button'
import { SearchField } from '../../components/controls/fields'
import { Dialog } from '../../components/layout/dialog'
import './help.css'
import { useHighlight } from './highlight'
import { PageList, ResultList } from './lists'
import { PageView } from './page-view'
import type { Place } from './sections'

interface HelpProps {
  readonly hasWorkspace: boolean
  readonly onClose: () => void
}

/** The page about the screen that Help covers. */
function firstPlace(hasWorkspace: boolean): Place {
  const { screen, viewing } = useNavigation.getState()
  const name = !hasWorkspace ? 'overview' : viewing ? 'viewer' : screen
  return { path: `window/${name}.md` }
}

function Manual({ hasWorkspace }: Pick<HelpProps, 'hasWorkspace'>): ReactNode {
  // The place that is shown comes first, followed by the earlier ones.
  const [history, setHistory] = useState(() => [firstPlace(hasWorkspace)])
  const [place] = history
  const go = useCallback((next: Place) => setHistory((earlier) => [next, ...earlier]), [])
  const [query, setQuery] = useState('')
  const isSearching = query.trim() !== ''
  const root = useRef<HTMLDivElement>(null)
  useHighlight(root, query)

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'f' || !(event.ctrlKey || event.metaKey)) return
    event.preventDefault()
    root.current?.querySelector('input')?.select()
  }
  return (
    <div ref={root} className="help" onKeyDownCapture={onKeyDown}>
      <div className="stack">
        <Autocomplete inputValue={query} onInputChange={setQuery}>
          <div className="row">
            <IconButton
              icon={ArrowLeft}
              label="Previous page"
              isDisabled={history.length === 1}
              onPress={() => setHistory(history.slice(1))}
            />
            <SearchField label="Search the manual" autoFocus />
          </div>
          {isSearching && <ResultList query={query} place={place} onGo={go} />}
        </Autocomplete>
        {!isSearching && <PageList place={place} onGo={go} />}
      </div>
      <PageView place={place} onGo={go} />
    </div>
  )
}

export function Help({ hasWorkspace, onClose }: HelpProps): ReactNode {
  return (
    <Dialog title="Help" width={1160} onClose={onClose}>
      <Manual hasWorkspace={hasWorkspace} />
    </Dialog>
  )
}
