import type { ReactNode } from 'react'
import { Button as Pressable } from 'react-aria-components'
import type { CohortContents, CohortListing } from '../../../main/contract/cohort-listing'
import { type Study, studySettings } from '../../../main/contract/study'
import { useCall } from '../../api/hooks'
import { Badge } from '../../components/data/badge'
import { counted } from '../../components/data/format'
import { Loaded } from '../../components/feedback/loaded'

interface TemplatesProps {
  readonly listing: CohortListing & CohortContents
  readonly onChoose: (study: Study) => void
}

function Fit({ study, cohort }: { study: Study; cohort: number }): ReactNode {
  const { data } = useCall('studies.check', { study, cohort })
  if (!data) return <Badge>Checking…</Badge>
  if (data.problems.length > 0) return <Badge tone="warning">Needs adapting to this cohort</Badge>
  return (
    <Badge tone="success">
      Fits {counted(data.patients, 'patient')} · {counted(data.featureCount, 'feature')}
    </Badge>
  )
}

export function Templates({ listing, onChoose }: TemplatesProps): ReactNode {
  const templates = useCall('studies.templates', {}, { fixed: true })
  const card = (
    name: string,
    question: string,
    source: string,
    study: Study,
    fit?: ReactNode,
  ): ReactNode => (
    <Pressable key={name} className="panel template stack tight" onPress={() => onChoose(study)}>
      <span className="eyebrow">{name}</span>
      <strong>{question}</strong>
      <span className="muted grow">{source}</span>
      {fit}
    </Pressable>
  )
  const hasScans = listing.sequences.length > 0
  const own = card(
    'your own',
    'Ask your own question',
    `${hasScans ? 'Standard features of the whole tumour' : "The cohort's tables"} and the default model. You choose the outcome.`,
    studySettings.parse(
      hasScans
        ? {
            optionalSequences: listing.sequences.filter((name) => name !== 'dsc'),
            // MRI intensities have arbitrary units, which differ between scanners.
            features: { normalise: { over: 'brain' } },
          }
        : { measurements: [], featureTables: listing.featureTables.map(({ name }) => name) },
    ),
  )
  return (
    <Loaded query={templates}>
      {(all) => (
        <div className="templates">
          {!hasScans && own}
          {all
            .map((template) => ({
              ...template,
              source: /^# (After .*?\d{4}\.)/m.exec(template.text)?.[1],
            }))
            .sort((a, b) => Number(!!a.source) - Number(!!b.source))
            .map(({ id, study, source }) =>
              card(
                id,
                study.question,
                source ?? 'A first study. It needs only scans and masks.',
                study,
                hasScans ? <Fit study={study} cohort={listing.id} /> : <Badge>Needs scans</Badge>,
              ),
            )}
          {hasScans && own}
        </div>
      )}
    </Loaded>
  )
}
