import type { ReactNode } from 'react'
import { changeOutcome } from '../../../main/rules/change-outcome'
import type { CohortListing } from '../../../main/contract/cohort-listing'
import type { StudyOutcome } from '../../../main/contract/study'
import { mainEndpoint } from '../../../main/contract/table-import'
import { Button } from '../../components/controls/button'
import { Disclosure } from '../../components/layout/disclosure'
import { counted } from '../../components/data/format'
import { SchemaFields } from '../../components/schema-form'
import { isOf, variantsOf } from '../../components/schema-form/schema'
import { type Option, Select } from '../../components/controls/select'
import { valuesOf } from '../cohort/values-of'
import type { SectionProps } from './section'
import { Settings, settingSchemas } from './settings'
import { TwoClasses } from './two-classes'

const maxClasses = 20
const noOutcome = 'nothing'

function outcomesOf(listing: CohortListing): (Option<string> & { outcome?: StudyOutcome })[] {
  const classes = listing.variables.flatMap(({ name }) => {
    const values = valuesOf(listing, name)
    const help = values.map(([value, count]) => `${value} (${count})`).join(', ')
    const isUsable = values.length >= 2 && values.length <= maxClasses && values[0][1] > 1
    return isUsable
      ? {
          id: `classes ${name.toLowerCase()}`,
          label: name,
          help,
          outcome: { use: 'classes' as const, variable: name, classes: [] },
        }
      : []
  })
  const survival = listing.endpoints.map((endpoint, at) => {
    const records = listing.rows.flatMap((row) =>
      row.exclusion === null ? (row.survival[at] ?? []) : [],
    )
    const help = `${counted(records.length, 'patient')}, ${counted(records.filter(({ event }) => event).length, 'event')}`
    return {
      id: `survival ${endpoint}`,
      label: `Survival: ${endpoint}`,
      help,
      outcome: { use: 'survival' as const, endpoint },
    }
  })
  const help =
    'Each labelled region is a sample. To try a method, they can stand in for an outcome that the cohort lacks.'
  return [
    ...classes,
    ...survival,
    { id: 'labels', label: "The tumour's labels", help, outcome: { use: 'labels', labels: [] } },
    {
      id: noOutcome,
      label: 'Nothing: only measure',
      help: 'The run gives tables and a descriptive report, and trains no model.',
    },
  ]
}

function idOf(outcome: StudyOutcome, { endpoints }: CohortListing): string {
  if (outcome.use === 'labels') return outcome.use
  const name =
    outcome.use === 'classes'
      ? outcome.variable
      : (outcome.endpoint ?? (endpoints.length === 1 ? endpoints[0] : mainEndpoint))
  return `${outcome.use} ${name.toLowerCase()}`
}

export function OutcomeSection({ study, listing, onChange }: SectionProps): ReactNode {
  const { outcome } = study
  const options = outcomesOf(listing)
  const chosen = options.find(({ id }) => id === (outcome ? idOf(outcome, listing) : noOutcome))
  const variant = variantsOf(settingSchemas.outcome).find((one) => isOf(one, outcome))
  const setOutcome = (changed: unknown): void =>
    onChange({ ...study, outcome: changed as StudyOutcome })
  const details = (only: string[]): ReactNode =>
    variant && (
      <SchemaFields
        schema={variant}
        path={['outcome']}
        only={only}
        value={outcome}
        onChange={setOutcome}
      />
    )
  return (
    <>
      <Select
        label="Predict"
        setting="outcome"
        options={options}
        value={chosen?.id ?? null}
        help={chosen?.help}
        error={
          outcome && !chosen
            ? `This cohort has no ${outcome.use === 'classes' ? `classes of ${outcome.variable}` : 'such survival'}. Choose another outcome.`
            : undefined
        }
        onChange={(id) =>
          options.forEach(
            (option) => option.id === id && onChange(changeOutcome(study, option.outcome)),
          )
        }
      />
      {outcome?.use === 'labels' && details(['labels', 'standsInFor'])}
      {(outcome?.use === 'survival' || study.analysis.survivalCut !== undefined) && (
        <Settings study={study} onChange={onChange} part="analysis" only={['survivalCut']} />
      )}
      {outcome?.use === 'classes' && (
        <Disclosure
          title="Classes"
          holds={['outcome.classes']}
          summary={outcome.classes?.map(({ name }) => name).join(', ') || 'each value is a class'}
        >
          <TwoClasses
            counts={valuesOf(listing, outcome.variable).slice(0, maxClasses)}
            classes={outcome.classes}
            onChange={(classes) => setOutcome({ ...outcome, classes })}
          />
          {details(['classes'])}
          <div className="row">
            <Button
              onPress={() =>
                setOutcome({
                  ...outcome,
                  classes: valuesOf(listing, outcome.variable)
                    .slice(0, maxClasses)
                    .map(([name]) => ({ name, values: [] })),
                })
              }
            >
              List the cohort's values as classes
            </Button>
          </div>
        </Disclosure>
      )}
    </>
  )
}
