import type { ReactNode } from 'react'
import { studySettings } from '../../../main/contract/study'
import { OptionalSelect, optionsOf, Toggles } from '../../components/controls/choices'
import { Checkbox } from '../../components/controls/fields'
import { withLevels } from './level-edits'
import { VariableLevels } from './levels'
import type { SectionProps } from './section'
import { Settings, settingSchemas } from './settings'

export function ClinicalSection({ study, listing, onChange }: SectionProps): ReactNode {
  const { outcome, covariates, optionalCovariates } = study
  const asInCohort = (name: string): string =>
    listing.variables.find((variable) => variable.name.toLowerCase() === name.toLowerCase())
      ?.name ?? name
  const predicted = outcome?.use === 'classes' ? asInCohort(outcome.variable) : null
  const usable = listing.variables
    .filter(({ name, type }) => type !== 'text' && name !== predicted)
    .map(({ name }) => name)
  const absent = optionalCovariates.filter((name) => !usable.includes(asInCohort(name)))
  const chosen = [
    ...covariates,
    ...optionalCovariates.filter((name) => !absent.includes(name)),
  ].map(asInCohort)
  const tables = [...listing.featureTables.map(({ name }) => name), ...study.featureTables]
  function choose(names: readonly string[]): void {
    const optional = optionalCovariates.filter(
      (name) => absent.includes(name) || names.includes(asInCohort(name)),
    )
    const dropped = chosen.filter(
      (name) => !names.includes(name) && !study.analysis.subgroups.map(asInCohort).includes(name),
    )
    onChange({
      ...dropped.reduce((own, name) => withLevels(own, name, undefined), study),
      optionalCovariates: optional,
      covariates: names.filter((name) => !optional.map(asInCohort).includes(name)),
    })
  }
  return (
    <>
      <Toggles
        label="Covariates"
        setting="covariates optionalCovariates"
        help={
          usable.length > 0
            ? `${settingSchemas.covariates.description} Choose only what is known at the time of the scan.`
            : 'The cohort has no other clinical variable. Import a table on the Cohort screen.'
        }
        options={optionsOf([...usable, ...chosen])}
        value={chosen}
        onChange={choose}
      />
      {[
        ...new Set([
          ...chosen,
          ...study.analysis.levels.map(({ variable }) => asInCohort(variable)),
        ]),
      ].map((variable) => (
        <VariableLevels key={variable} {...{ study, listing, onChange, variable }} />
      ))}
      <OptionalSelect
        label="Site"
        setting="site"
        none="One site"
        help={settingSchemas.site.description}
        options={optionsOf(usable)}
        value={study.site}
        onChange={(site) => onChange({ ...study, site })}
      />
      {study.measurements.length === 0 && (
        <Settings study={study} onChange={onChange} only={['volume']} />
      )}
      {tables.length > 0 && (
        <Toggles
          label="Feature tables"
          setting="featureTables"
          help={settingSchemas.featureTables.description}
          options={optionsOf(tables)}
          value={study.featureTables}
          onChange={(featureTables) => onChange({ ...study, featureTables: [...featureTables] })}
        />
      )}
      {listing.sequences.length > 0 && study.featureTables.length > 0 && (
        <Checkbox
          isSelected={study.measurements.length > 0}
          onChange={(measured) =>
            onChange({
              ...study,
              measurements: measured ? studySettings.shape.measurements.parse(undefined) : [],
            })
          }
        >
          Measure the scans too
        </Checkbox>
      )}
    </>
  )
}
