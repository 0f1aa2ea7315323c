import type { Clinical, Cohort, Variable } from '../../contract/cohort'
import type { ImportedFeatures } from '../../contract/jobs/studies'
import { someOf } from '../../contract/messages'
import type { Study } from '../../contract/study'
import { type Findings, sameText, variableNamed } from './findings'

export interface ImportedReader {
  readonly names: readonly string[]
  /** The same, as their own tables spell them. */
  readonly headings: readonly string[]
  /** NaN is missing. */
  readonly valuesOf: (patientId: number, examId: number | null) => number[]
}

/**
 * The columns of the imported tables that a study names. Those of several tables get a prefix.
 * `isWanted` picks columns by their heading.
 */
export function importedReader(
  featureTables: readonly string[],
  tables: readonly ImportedFeatures[],
  isWanted: (heading: string) => boolean = () => true,
): ImportedReader {
  const places = new Map<string, number>()
  const headings: string[] = []
  const rows = new Map<string, { places: number[]; values: Float64Array }[]>()
  for (const table of featureTables.flatMap((asked) =>
    tables.filter(({ name }) => sameText(name, asked)),
  )) {
    const columns = table.featureNames.map((feature) => {
      const name = featureTables.length > 1 ? `${table.name}_${feature}` : feature
      if (!places.has(name) && isWanted(feature)) places.set(name, headings.push(feature) - 1)
      return places.get(name) ?? -1
    })
    for (const { patientId, examId, values } of table.rows) {
      const key = `${patientId}/${examId}`
      rows.set(key, [...(rows.get(key) ?? []), { places: columns, values }])
    }
  }
  return {
    names: [...places.keys()],
    headings,
    valuesOf: (patientId, examId) => {
      const row = new Array<number>(places.size).fill(NaN)
      for (const owner of new Set([null, examId]))
        for (const { places: own, values } of rows.get(`${patientId}/${owner}`) ?? [])
          for (let n = 0; n < own.length; n++) if (own[n] >= 0) row[own[n]] = values[n]
      return row
    },
  }
}

/** The variables that a study gives a part to. A column with such a name is not also a feature. */
export function variablesNamedBy(study: Study): string[] {
  const { outcome, covariates, optionalCovariates, site, volume, analysis } = study
  const target = outcome?.use === 'classes' ? outcome.variable : undefined
  return [target, ...covariates, ...optionalCovariates, site, volume, ...analysis.subgroups].filter(
    (name) => name !== undefined,
  )
}

/** Every numeric column of a feature table is imported as a feature, and a study may need one as a variable. */
export function withTableVariables(
  study: Study,
  cohort: Cohort,
  tables: readonly ImportedFeatures[],
  { problems }: Findings,
): Cohort {
  const held = tables.map(({ name }) => name)
  for (const asked of study.featureTables.filter(
    (own) => !held.some((name) => sameText(name, own)),
  ))
    problems.push(
      `The cohort has no feature table named ${asked}. It has: ${someOf(new Set(held))}.`,
    )
  const lacking = variablesNamedBy(study).filter((name) => !variableNamed(cohort.variables, name))
  const { headings, valuesOf } = importedReader(study.featureTables, tables, (heading) =>
    lacking.some((name) => sameText(name, heading)),
  )
  if (headings.length === 0) return cohort
  const filled = <Own extends Clinical>(
    own: Own,
    patientId: number,
    examId: number | null,
  ): Own => {
    const values = valuesOf(patientId, examId).map((value, n) => [headings[n], value] as const)
    const known = values.filter(([, value]) => !Number.isNaN(value))
    return { ...own, variables: new Map([...own.variables, ...known]) }
  }
  const added = [...new Set(headings)].map((name): Variable => ({ name, type: 'number' }))
  return {
    ...cohort,
    variables: [...cohort.variables, ...added],
    patients: cohort.patients.map((patient) => ({
      ...filled(patient, patient.id, patient.exams.at(0)?.id ?? null),
      exams: patient.exams.map((exam) => filled(exam, patient.id, exam.id)),
    })),
  }
}
