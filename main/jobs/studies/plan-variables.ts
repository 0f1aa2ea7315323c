import type { Cohort, Variable } from '../../contract/cohort'
import type { ImportedFeatures } from '../../contract/jobs/studies'
import type { RunPlan } from '../../contract/run'
import type { Study } from '../../contract/study'
import { someOf } from '../../formats/table/table'
import { type Findings, sameText, variableNamed } from './findings'

/** Described in the report's table of the cohort, whether or not the study uses them. */
const customary = ['age', 'sex', 'gender']

export function settleVariables(
  study: Study,
  { variables: held }: Cohort,
  outcomeVariable: string | null,
  { problems, notes }: Findings,
): Pick<RunPlan, 'variables' | 'covariates' | 'site'> & { subgroups: string[] } {
  const required = (name: string, role: string): Variable[] => {
    const variable = variableNamed(held, name)
    if (variable) return [variable]
    const names = someOf(held.map((other) => other.name))
    problems.push(
      `The cohort has no variable ${name} to be ${role}. Import it, or name one of: ${names}.`,
    )
    return []
  }
  const optional = (name: string, role: string): Variable[] => {
    const variable = variableNamed(held, name)
    if (!variable) notes.push(`The cohort has no variable ${name}, so that ${role} is left out.`)
    return variable && variable.name !== outcomeVariable ? [variable] : []
  }
  const covariates = [
    ...new Set([
      ...study.covariates.flatMap((name) => required(name, 'a covariate')),
      ...study.optionalCovariates.flatMap((name) => optional(name, 'covariate')),
    ]),
  ]
  for (const { name, type } of covariates) {
    if (name === outcomeVariable)
      problems.push(`${name} is the outcome, so it cannot be a covariate.`)
    else if (type === 'text') {
      problems.push(
        `${name} is free text, so it cannot be a covariate. Import it as numbers or as categories.`,
      )
    }
  }
  const site = study.site ? required(study.site, 'the site') : []
  const subgroups = study.analysis.subgroups.flatMap((name) =>
    optional(name, 'analysis of subgroups'),
  )
  const described = customary.flatMap((name) => variableNamed(held, name) ?? [])
  if (study.baselineVariable) required(study.baselineVariable, "the baseline's last frame")
  return {
    variables: [...new Set([...covariates, ...site, ...subgroups, ...described])],
    covariates: covariates.map(({ name }) => name),
    site: site.at(0)?.name ?? null,
    subgroups: subgroups.map(({ name }) => name),
  }
}

export interface ImportedReader {
  readonly names: readonly string[]
  /** The same, as their own tables spell them. */
  readonly headings: readonly string[]
  readonly valuesOf: (patientId: number, examId: number | null) => (number | null)[]
}

/** The columns of the imported tables that a study names. Those of several tables get a prefix. */
export function importedReader(
  { featureTables }: Study,
  tables: readonly ImportedFeatures[],
  { problems }: Findings,
): ImportedReader {
  const places = new Map<string, number>()
  const headings: string[] = []
  const rows = new Map<string, { places: number[]; values: Float64Array }[]>()
  for (const asked of featureTables) {
    const versions = tables.filter(({ name }) => sameText(name, asked))
    if (versions.length === 0) {
      problems.push(
        `The cohort has no feature table named ${asked}. It has: ${someOf(new Set(tables.map(({ name }) => name)))}.`,
      )
    }
    for (const table of versions) {
      const columns = table.featureNames.map((feature) => {
        const name = featureTables.length > 1 ? `${table.name}_${feature}` : feature
        if (!places.has(name)) places.set(name, headings.push(feature) - 1)
        return places.get(name) ?? 0
      })
      for (const { patientId, examId, values } of table.rows) {
        const key = `${patientId}/${examId}`
        rows.set(key, [...(rows.get(key) ?? []), { places: columns, values }])
      }
    }
  }
  return {
    names: [...places.keys()],
    headings,
    valuesOf: (patientId, examId) => {
      const row = new Array<number | null>(places.size).fill(null)
      for (const owner of [null, examId]) {
        for (const source of rows.get(`${patientId}/${owner}`) ?? []) {
          source.values.forEach(
            (value, n) => (row[source.places[n]] = Number.isNaN(value) ? null : value),
          )
        }
      }
      return row
    },
  }
}
