import { Play } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type * as z from 'zod'
import type { CohortListing } from '../../../main/contract/cohort-listing'
import { causeOf, type Note } from '../../../main/contract/messages'
import type { Study } from '../../../main/contract/study'
import { useCall, useWork } from '../../api/hooks'
import { goTo } from '../../app/navigation'
import { Button, Hint } from '../../components/button'
import { Facts } from '../../components/facts'
import { LeftOut } from '../../components/left-out'
import { Notes } from '../../components/notes'
import { ErrorNotice, Notice } from '../../components/notice'
import { titleOf } from '../../components/schema-form/schema'
import { useKeys } from '../../components/use-keys'
import { withoutFlags } from '../../components/without-flags'
import { Preview } from './preview'
import { sections } from './sections'
import { startRun } from './start-run'

const pauseMs = 250

/** Problems name settings as the study file does. */
const controls: readonly [RegExp, string][] = [
  [/ in outcome\.classes/, ' under Classes'],
  [/ in outcome/, ' under Predict'],
  [/ in (sequenceNames|sequences)/, ' under Scans and labels'],
  [/the study's labels setting/i, 'Label names'],
]
const inWindowWords = (note: Note): string =>
  controls.reduce(
    (text, [name, control]) => text.replace(name, control),
    withoutFlags(causeOf(note)),
  )

interface ReadinessProps {
  readonly parsed: z.ZodSafeParseResult<Study>
  readonly listing: CohortListing
  readonly onShow: (section: string) => void
}

/** Whether the study can run on this cohort, checked again at each pause in editing. */
export function Readiness({
  parsed: { data: study, error },
  listing,
  onShow,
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
  const { mutate, isPending } = useWork((valid: Study) => startRun(valid, listing.id))
  const run = (): void => (study && isReady && !isPending ? mutate(study) : undefined)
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
        {error?.issues.slice(0, 6).map(({ path, message }, at) => {
          const section = sections.find(({ holds }) => holds(path))
          const place = path
            .map((key) => (typeof key === 'number' ? key + 1 : titleOf(String(key))))
            .join(' › ')
          const show = section && (
            <Button small onPress={() => onShow(section.name)}>
              Show
            </Button>
          )
          return (
            <Notice key={at} tone="warning" action={show}>
              {place && `${place}: `}
              {message}
            </Notice>
          )
        })}
        {study && <ErrorNotice error={query.error} />}
        {check?.problems.map((problem) => (
          <Notice key={causeOf(problem)} tone="warning">
            {inWindowWords(problem)}
          </Notice>
        ))}
        {check && !isReady && (
          <div className="row">
            <Button small onPress={() => onShow(sections[0].name)}>
              Show Essentials
            </Button>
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
      {check && <Notes notes={check.notes.map(inWindowWords)} />}
      {check && <LeftOut exclusions={check.exclusions} />}
      {study && isReady && <Preview study={study} listing={listing} check={check} />}
    </aside>
  )
}
