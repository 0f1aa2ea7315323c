import type { Validating } from '../../contract/api/models'
import type { CaseSource } from '../../contract/jobs/models'
import type { Note } from '../../contract/messages'
import { guardRows } from '../../engine/cohort/guard'
import type { ModelFile } from '../../formats/model/schema'
import { traineeRows, traineeScans } from '../../formats/model/trainees'
import { findColumn, guessedIds, requireIds } from '../../formats/table'
import { evidenceIn, peopleIn } from '../../formats/table/people'
import type { Cases } from './cases'

export interface ValidationPeople {
  /** The person of each row of the table. */
  readonly people: readonly string[]
  /** The people who were in the model's training data. */
  readonly trainees: ReadonlySet<string>
  readonly notes: readonly Note[]
}

const unchecked =
  'Gyrus cannot be sure that the model was trained on none of these cases: the model file has no record of these columns or scans, or their values are rounded too much.'

/**
 * Identifies the people in a validation, and those who were in the training data. `trainedOn` comes
 * from the workspace's records, and is null if the cases come from a file.
 */
export function validationPeople(
  { table, ids: idColumn }: Cases,
  source: CaseSource,
  { trainees, rows: trained }: ModelFile,
  settings: Validating,
  trainedOn: readonly string[] | null,
): ValidationPeople {
  const ids = (settings.id === undefined && !trained.vote ? guessedIds : requireIds)(
    table,
    idColumn,
  )
  const plan = 'plan' in source ? source.plan : null
  const codes = plan ? (findColumn(table, 'patient') ?? idColumn).texts : ids
  const stored = new Map(plan?.cases.map(({ patient, person }) => [patient, person]))
  const known = codes.map((code) => stored.get(code) ?? code)
  const site = findColumn(table, settings.site ?? trained.site ?? 'site')
  const others = table.columns.filter((column) => column !== idColumn)
  const evidence = evidenceIn(ids, others, site)
  // A cohort's ids were already grouped into people at import.
  const settled = plan ? { ids, people: known, fresh: new Set<string>() } : evidence
  const found = peopleIn(table, idColumn, settings, settled)
  const { people, notes } = guardRows({
    names: ids,
    people: found.people,
    columns: evidence.features,
  })

  const isTrainedScan = trainees && traineeScans(trainees)
  const scanned = new Set(
    plan?.cases
      .filter(
        ({ reading }) =>
          reading && plan.exams[reading.exam].scans.some(({ key }) => isTrainedScan?.(key)),
      )
      .map(({ patient }) => patient),
  )
  const remembered = new Set(trainedOn)
  const matched = trainees && traineeRows(trainees, table)
  const canTell = matched?.isSure === true || Boolean(trainedOn ?? (plan && trainees?.scans))
  return {
    people,
    trainees: new Set([
      ...(matched?.rows ?? []).map((row) => people[row]),
      ...people.filter((_, row) => scanned.has(codes[row]) || remembered.has(known[row])),
    ]),
    notes: [...found.notes, ...notes, ...(canTell ? [] : [unchecked])],
  }
}
