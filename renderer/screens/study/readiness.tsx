import { Play } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type * as z from 'zod'
import type { CohortListing } from '../../../main/contract/cohort-listing'
import { causeOf, message, type Note } from '../../../main/contract/messages'
import type { Study } from '../../../main/contract/study'
import { useCall, useWork } from '../../api/hooks'
import { goTo } from '../../app/navigation'
import { Button, Hint } from '../../components/controls/button'
import { Facts } from '../../components/data/facts'
import { LeftOut } from '../../components/feedback/left-out'
import { MessageText } from '../../components/feedback/message-text'
import { Notes } from '../../components/feedback/notes'
import { ErrorNotice, Notice } from '../../components/feedback/notice'
import { titleOf } from '../../components/schema-form/schema'
import { useKeys } from '../../components/controls/use-keys'
import { useDraft } from './draft'
import { Preview } from './preview'
import { startRun } from './start-run'

const pauseMs = 250

function noteOf({ path, message: cause }: z.core.$ZodIssue): Note {
  if (path.length === 0) return cause
  const place = path.map((key) => (typeof key === 'number' ? key + 1 : titleOf(String(key))))
  return message(`${place.join(' › ')}: ${cause}`, { action: 'Show', setting: path.join('.') })
}

interface ReadinessProps {
  readonly draft: Study
  readonly parsed: z.ZodSafeParseResult<Study>
  readonly listing: CohortListing
}

/** Whether the study can run on this cohort, checked again at each pause in editing. */
export function Readiness({
  parsed: { data: study, error },
  listing,
  draft,
}: ReadinessProps): ReactNode {
  const [settled, setSettled] = useState(study)
  useEffect(() => {
    const timer = setTimeout(setSettled, pauseMs, study)
    return () => clearTimeout(timer)
  }, [study])
  const query = useCall('studies.check', settled ? { study: settled, cohort: listing.id } : null, {
    keepPrevious: true,
  })
  const check = study && query.data
  const isReady = check?.problems.length === 0
  const { markKept } = useDraft()
  const { mutate, isPending } = useWork(
    async (valid: Study) => {
      await startRun('runs.start', { study: valid, cohort: listing.id })
      markKept(draft)
    },
    { oneAtATime: true },
  )
  const run = (): void => (study && isReady ? mutate(study) : undefined)
  useKeys({ 'Ctrl+Enter': run })
  return (
    <aside className="side-pane stack" aria-label="Check and run" tabIndex={0}>
      <Hint label="Run the study" shortcut="Ctrl+Enter">
        <Button
          variant="primary"
          icon={Play}
          isDisabled={!isReady}
          isPending={isPending}
          onPress={run}
        >
          Run the study
        </Button>
      </Hint>
      <div className="stack" aria-live="polite">
        {error?.issues.slice(0, 6).map((issue, at) => (
          <Notice key={at} tone="warning">
            <MessageText note={noteOf(issue)} />
          </Notice>
        ))}
        {study && <ErrorNotice error={query.error} />}
        {check?.problems.map((problem) => (
          <Notice key={causeOf(problem)} tone="warning">
            <MessageText note={problem} />
          </Notice>
        ))}
        {check && !isReady && (
          <div className="row">
            <Button small onPress={() => goTo('cohort', { importAsked: true })}>
              Import more…
            </Button>
          </div>
        )}
        {isReady && (
          <Facts
            facts={{
              Patients: check.patients,
              Features: check.featureCount,
              Sequences: check.sequences.join(', ') || 'none',
            }}
          />
        )}
      </div>
      {check && <Notes notes={check.notes} />}
      {check && <LeftOut exclusions={check.exclusions} />}
      {study && isReady && <Preview study={study} listing={listing} check={check} />}
    </aside>
  )
}
