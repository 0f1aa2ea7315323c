import type { Clinical, Cohort, Variable } from '../../contract/cohort'
import type { ImportedFeatures } from '../../contract/jobs/studies'
import { someOf } from '../../contract/messages'
import type { Study } from '../../contract/study'
import { type Findings, sameText, variableNamed } from './findings'

export interface ImportedReader {
  readonly names: readonly string[]
  /** The same columns, without the table's prefix. */
  readonly headings: readonly string[]
  /** NaN is missing. */
  readonly valuesOf: (patientId: number, examId: number | null) => number[]
}

type Row = ImportedFeatures['rows'][number]

/** A table's rows, by the exam that each is of, or else by its patient. */
interface Source {
  /** By column of the table: its place among those that are read, or -1. */
  readonly places: readonly number[]
  readonly byExam: ReadonlyMap<number, Row>
  readonly byPatient: ReadonlyMap<number, Row>
}

function sourceOf({ rows }: ImportedFeatures, places: readonly number[]): Source {
  const [byExam, byPatient] = [new Map<number, Row>(), new Map<number, Row>()]
  for (const row of rows) {
    if (row.examId === null) byPatient.set(row.patientId, row)
    else byExam.set(row.examId, row)
  }
  return { places, byExam, byPatient }
}

/**
 * Reads the columns of the imported tables that a study names. With several tables, each column
 * gets its table's name as a prefix. `isWanted` picks columns by their heading.
 */
export function importedReader(
  featureTables: readonly string[],
  tables: readonly ImportedFeatures[],
  isWanted: (heading: string) => boolean = () => true,
): ImportedReader {
  const places = new Map<string, number>()
  const headings: string[] = []
  const sources: Source[] = []
  for (const table of featureTables.flatMap((asked) =>
    tables.filter(({ name }) => sameText(name, asked)),
  )) {
    const columns = table.featureNames.map((feature) => {
      const name = featureTables.length > 1 ? `${table.name}_${feature}` : feature
      if (!places.has(name) && isWanted(feature)) places.set(name, headings.push(feature) - 1)
      return places.get(name) ?? -1
    })
    if (columns.some((place) => place >= 0)) sources.push(sourceOf(table, columns))
  }
  return {
    names: [...places.keys()],
    headings,
    valuesOf: (patientId, examId) => {
      const values = new Array<number>(places.size).fill(NaN)
      const take = (own: readonly number[], row?: Row): void => {
        if (row)
          for (let n = 0; n < own.length; n++) if (own[n] >= 0) values[own[n]] = row.values[n]
      }
      // An exam's values replace its patient's.
      for (const source of sources) take(source.places, source.byPatient.get(patientId))
      if (examId !== null)
        for (const source of sources) take(source.places, source.byExam.get(examId))
      return values
    },
  }
}

/**
 * The variables that have a role in a study, such as outcome or site. They are not also used as
 * features.
 */
export function variablesNamedBy(study: Study): string[] {
  const { outcome, covariates, optionalCovariates, site, volume, analysis } = study
  const target = outcome?.use === 'classes' ? outcome.variable : undefined
  return [target, ...covariates, ...optionalCovariates, site, volume, ...analysis.subgroups].filter(
    (name) => name !== undefined,
  )
}

/**
 * Adds feature-table columns to the cohort's variables if the study names them as variables. Every
 * numeric column of such a table is imported as a feature.
 */
export function withTableVariables(
  study: Study,
  cohort: Cohort,
  tables: readonly ImportedFeatures[],
  { problems }: Findings,
): Cohort {
  const held = tables.map(({ name }) => name)
  for (const asked of study.featureTables.filter(
    (table) => !held.some((name) => sameText(name, table)),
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
