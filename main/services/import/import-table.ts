import { InputError } from '../../contract/errors'
import { isPseudonym } from '../../rules/cohort-names'
import { groupBy } from '../../rules/group-by'
import type { ImportEffects, PlannedRow } from '../../contract/import'
import type { PlanRequest } from '../../contract/jobs/tables'
import { about, joinMessages } from '../../contract/messages'
import type { TableImport, TableImportResult, TablePreview } from '../../contract/table-import'
import { isDated, readVisit } from '../../rules/visit'
import { variableOf } from '../cohorts/edits'
import type { Context } from '../context'
import { assignCodes, useNewCohort } from './pseudonyms'
import {
  type CohortBefore,
  type PlannedImport,
  previewImport,
  readCohortBefore,
  runImport,
} from './run-import'

/** For each patient of the cohort, the id that the table uses and the patient's code. */
function knownIds({ matchOn }: TableImport, before: CohortBefore): PlanRequest['known'] {
  const { destination, codes, key } = before
  if (matchOn === undefined || !destination) {
    const ids = new Map([...(key ?? [])].map(([id, code]) => [code, id]))
    return [...codes].map((code) => [ids.get(code) ?? code, code])
  }
  const { name } = variableOf(destination.cohort, matchOn)
  const holders = groupBy(
    destination.cohort.patients.filter(({ variables }) => variables.has(name)),
    ({ variables }) => String(variables.get(name)),
  )
  return [...holders].map(([id, patients]) => {
    if (patients.length === 1) return [id, patients[0].code]
    throw new InputError(
      `${patients[0].code} and ${patients[1].code} have the same ${name}, so the table cannot be joined on it.`,
    )
  })
}

/**
 * Gives a row its pseudonym. Messages then leave out its paths, which may contain the original name
 * or id.
 */
function withPseudonym(row: PlannedRow, patient: string): PlannedRow {
  return {
    ...row,
    patient,
    scans: row.scans.map((scan) => ({ ...scan, shownAs: scan.sequence })),
    masks: row.masks.map((mask) => ({ ...mask, shownAs: `${mask.kind} mask` })),
  }
}

async function planTable(
  context: Context,
  settings: TableImport,
  before: CohortBefore,
): Promise<PlannedImport & { preview: TablePreview }> {
  const isPseudonymised = before.pseudonymisation !== null || before.key !== null
  const { preview, plan } = await context.run('tables.plan', {
    settings,
    known: knownIds(settings, before),
    holdsDatedExams: before.destination?.cohort.patients.some(({ exams }) =>
      exams.some(({ name }) => isDated(readVisit(name))),
    ),
    pseudonymised: isPseudonymised
      ? { variables: before.destination?.cohort.variables.map(({ name }) => name) ?? [] }
      : undefined,
  })
  const unmatched = new Set(preview.join.unmatched)
  const newcomers = [...new Set(plan.rows.map(({ patient }) => patient))]
    .filter((id) => unmatched.has(id))
    .map((id) => ({ id, getsPseudonym: false }))
  const identities = await assignCodes(context, newcomers, before)
  const rows = plan.rows.map((row) =>
    isPseudonymised ? withPseudonym(row, identities.codes.get(row.patient) ?? row.patient) : row,
  )
  const stated = plan.stated && {
    ...plan.stated,
    people: plan.stated.people.map(
      ([id, person]) => [identities.codes.get(id) ?? id, person] as const,
    ),
  }
  return { preview, plan: { ...plan, rows, stated }, identities, damaged: [] }
}

export async function previewTable(
  context: Context,
  settings: TableImport,
): Promise<TablePreview & { effects: ImportEffects }> {
  const before = await readCohortBefore(context, settings)
  const planned = await planTable(context, settings, before)
  return { ...planned.preview, effects: await previewImport(context, settings, before, planned) }
}

function refuseUnmatched({ path, keyPath }: TableImport, { join }: TablePreview): never {
  const { unmatched, absent } = join
  const isHidden = keyPath !== undefined || absent.some(isPseudonym)
  const examples =
    !isHidden && unmatched.length > 0 && absent.length > 0
      ? ` The table has "${unmatched[0]}" where the cohort has "${absent[0]}".`
      : ''
  throw new InputError(
    `${path}: no id matches a patient of the cohort.${examples}`,
    isHidden
      ? { action: "Give the cohort's key", setting: 'keyPath' }
      : { action: 'Join on a variable of the cohort', setting: 'matchOn' },
    { action: 'Choose the column of ids', setting: 'id' },
    { action: 'Add them as new patients', setting: 'unmatched', value: 'add' },
    useNewCohort,
  )
}

/**
 * Imports a manifest, a clinical table or a feature table. An exam whose files cannot be read is
 * listed and left out.
 */
export async function importTable(
  context: Context,
  settings: TableImport,
  only?: 'manifest',
): Promise<TableImportResult> {
  const { planned, result } = await runImport(context, settings, async (before) => {
    const table = await planTable(context, settings, before)
    const { preview, plan } = table
    if (only && preview.kind !== only) {
      throw new InputError(
        `${settings.path} names no images. A manifest has a "patient" column, a column of paths for each sequence, and "mask".`,
      )
    }
    const questions = settings.endpoints
      ? preview.endpoints.flatMap((endpoint) => endpoint.questions)
      : []
    if (questions.length > 0) throw new InputError(about(settings.path, joinMessages(questions)))
    if (plan.rows.length === 0) refuseUnmatched(settings, preview)
    preview.notes.forEach(context.note)
    return table
  })
  return { ...result, preview: planned.preview }
}
