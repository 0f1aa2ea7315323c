import type { Value } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import type { JobInput } from '../../contract/jobs'
import { someOf } from '../../contract/messages'
import type { Recipe } from '../../contract/study'
import { inputsOf } from '../../engine/model/inputs'
import { featureColumnsOf } from '../../engine/study/columns'
import { presenceName } from '../../engine/study/tabulate'
import { type OpenModel, requireFitted } from '../../formats/model'
import { mapColumn, matchNames, withModelNames } from '../../formats/model/columns'
import { endpointColumnNames } from '../../rules/endpoint-columns'
import type { Candidate } from '../studies/plan-exams'
import { importedReader } from '../studies/plan-imported'

type Request = JobInput<'models.planScans'>

export interface ClinicalColumn {
  readonly name: string
  readonly valueOf: (candidate: Candidate) => Value | null | undefined
}

/**
 * The wanted imported features. Each may go by its plain name, or by `table_name` as in a study of
 * several tables.
 */
function importedColumns({ tables }: Request, wanted: ReadonlySet<string>): ClinicalColumn[] {
  return [...groupBy(tables, ({ name }) => name).keys()].flatMap((table) => {
    const reader = importedReader([table], tables)
    let latest: { candidate: Candidate; values: (number | null)[] } | undefined
    const valuesOf = (candidate: Candidate): (number | null)[] => {
      if (latest?.candidate !== candidate) {
        const values = reader
          .valuesOf(candidate.patient.id, candidate.exam?.id ?? null)
          .map((value) => (Number.isNaN(value) ? null : value))
        latest = { candidate, values }
      }
      return latest.values
    }
    return reader.names.flatMap((feature, n) => {
      const name = [`${table}_${feature}`, feature].find((own) => wanted.has(own))
      return name === undefined ? [] : { name, valueOf: (own: Candidate) => valuesOf(own)[n] }
    })
  })
}

/** The time and event columns of each endpoint, named as in an export of the cohort. */
function endpointColumns({ cohort }: Request): ClinicalColumn[] {
  return cohort.endpoints.flatMap((endpoint): ClinicalColumn[] => {
    const [time, event] = endpointColumnNames(endpoint)
    return [
      { name: time, valueOf: ({ clinical }) => clinical.survival.get(endpoint)?.days },
      {
        name: event,
        valueOf: ({ clinical }) => {
          const record = clinical.survival.get(endpoint)
          return record && Number(record.event)
        },
      },
    ]
  })
}

/**
 * A cohort's columns that do not come from images. Throws if the model needs a column that is
 * missing, before any scan is measured.
 */
export function clinicalColumns(
  opened: OpenModel,
  recipe: Recipe,
  request: Request,
): ClinicalColumn[] {
  const { cohort, blankColumns, source, settings } = request
  const measured = new Set([
    ...featureColumnsOf(recipe).map(({ name }) => name),
    ...recipe.regions.map(({ name }) => presenceName(name)),
  ])
  const wanted = inputsOf(requireFitted(opened).model)
    .map(({ name }) => name)
    .filter((name) => !measured.has(name))
  const mapped = settings.columnNames.map(({ here }) => here)
  const volume = opened.file.reference?.volumeColumn ?? []
  const imported = importedColumns(request, new Set([wanted, mapped, volume].flat()))
  const twice = [...groupBy(imported, ({ name }) => name)].find(([, own]) => own.length > 1)
  if (twice) {
    throw new InputError(
      `${source} has "${twice[0]}" in more than one feature table. Apply the model to the file of the one that is meant.`,
    )
  }
  const variables = [...cohort.variables.map(({ name }) => name), ...blankColumns].map(
    (name): ClinicalColumn => ({ name, valueOf: ({ clinical }) => clinical.variables.get(name) }),
  )
  const all = [...imported, ...endpointColumns(request), ...variables].filter(
    ({ name }) => !measured.has(name),
  )
  const distinct = [...groupBy(all, ({ name }) => name).values()].map(([first]) => first)
  const columns = withModelNames(source, distinct, settings.columnNames)
  const found = matchNames(
    wanted,
    columns.map(({ name }) => name),
  )
  const absent = wanted.filter((_, j) => found[j] === undefined)
  if (absent.length === 0) return columns
  throw new InputError(
    `The model also reads ${someOf(absent)}, which ${source} lacks. Add each as a column under that name.`,
    mapColumn(absent[0]),
  )
}
