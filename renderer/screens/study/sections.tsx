import type { ReactNode } from 'react'
import type { Study } from '../../../main/contract/study'
import { TextField } from '../../components/controls/fields'
import type { Path } from '../../components/schema-form/issues'
import { Panel } from '../../components/layout/screen'
import { ClinicalSection } from './clinical'
import { OutcomeSection } from './outcome'
import { ScansSection } from './scans'
import type { SectionProps } from './section'
import { Settings, settingSchemas } from './settings'

export interface Section {
  readonly name: string
  readonly hint: string
  /** Whether the setting at this path is edited here. */
  readonly holds: (path: Path) => boolean
  readonly Form: (props: SectionProps) => ReactNode
}

function Card({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Panel title={title}>
      <div className="form-grid">{children}</div>
    </Panel>
  )
}

const usesScans = ({ study, listing }: SectionProps): boolean =>
  listing.sequences.length > 0 || study.measurements.length > 0

function Essentials(props: SectionProps): ReactNode {
  const { study, onChange } = props
  return (
    <>
      <Card title="Outcome">
        <OutcomeSection {...props} />
        <div className="wide">
          <TextField
            label="Question"
            help={settingSchemas.question.description}
            value={study.question}
            onChange={(question) => onChange({ ...study, question })}
          />
        </div>
      </Card>
      {usesScans(props) && (
        <Card title="Scans and labels">
          <ScansSection {...props} />
        </Card>
      )}
      <Card title="Clinical data">
        <ClinicalSection {...props} />
        {!usesScans(props) && <Settings {...props} only={['exams']} />}
      </Card>
      <Card title="Runs">
        <Settings {...props} only={['name', 'seed']} />
      </Card>
    </>
  )
}

function derived(
  name: string,
  hint: string,
  part?: 'preprocessing' | 'features' | 'analysis',
  only?: readonly string[],
): Section {
  return {
    name,
    hint,
    holds: ([first, second]) =>
      part
        ? first === part && (!only || only.includes(second as string))
        : !!only?.includes(first as string),
    Form: (props) => (
      <Card title={hint}>
        <Settings {...props} part={part} only={only} />
      </Card>
    ),
  }
}

const essential: (keyof Study)[] = [
  'name',
  'question',
  'seed',
  'outcome',
  'covariates',
  'optionalCovariates',
  'site',
  'volume',
  'featureTables',
  'sequences',
  'optionalSequences',
  'sequenceNames',
  'labels',
  'reader',
  'segmenter',
  'exams',
]
const ownSections: (keyof Study)[] = ['preprocessing', 'regions', 'features', 'analysis']
const modelling = ['models', 'arms', 'combine', 'inner']

// All other settings are found from the schema, so that a new setting gets a control automatically.
const measuring = Object.keys(settingSchemas).filter(
  (key) => ![...essential, ...ownSections].includes(key as keyof Study),
)
const validating = Object.keys(settingSchemas.analysis.properties ?? {}).filter(
  (key) => ![...modelling, 'survivalCut', 'levels'].includes(key),
)

const imaging: readonly Section[] = [
  derived('Preprocessing', 'Align, correct, standardise', 'preprocessing'),
  derived('Regions', 'Where to measure', undefined, ['regions']),
  derived('Features', 'Filters and families', 'features'),
  derived('Measurements', 'Volumes, slices, frames', undefined, measuring),
]

export const sections: readonly Section[] = [
  {
    name: 'Essentials',
    hint: 'Outcome, scans, covariates',
    holds: ([first, second]) =>
      essential.includes(first as keyof Study) || second === 'survivalCut' || second === 'levels',
    Form: Essentials,
  },
  ...imaging,
  derived('Models', 'Selection and learners', 'analysis', modelling),
  derived('Validation', 'Folds and intervals', 'analysis', validating),
]

/** Whether a part has any effect. A study of tables alone measures no scans. */
export function applies(section: Section, props: SectionProps): boolean {
  return usesScans(props) || !imaging.includes(section)
}
