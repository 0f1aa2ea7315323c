import { defaultExamName } from '../../contract/cohort'
import type { ImportPlan, PlannedMask, PlannedRow } from '../../contract/import'
import { message, type Note, someOf } from '../../contract/messages'
import { subjectOf } from '../../store/queries/facts'
import type { Match } from './other-source'
import { useNewCohort } from './pseudonyms'

function maskName({ kind, reader }: Pick<PlannedMask, 'kind' | 'reader'>): string {
  return kind === 'brain' ? 'brain_mask' : reader === '' ? 'mask' : `mask_${reader}`
}

function imagesIn({ scans, masks }: PlannedRow): string[] {
  return [...scans.map(({ sequence }) => sequence), ...masks.map(maskName)]
}

/**
 * Warns about cells that are empty in the table but keep an earlier value in the cohort, since
 * studies will use that value. `cleared` lists the values that came from this same table, which are
 * removed.
 */
export function keptCellsNotes(
  plan: ImportPlan,
  matches: readonly Match[],
  cleared: ReadonlySet<string>,
): Note[] {
  const imageColumns = new Set(plan.rows.filter(({ found }) => !found).flatMap(imagesIn))
  const kept = matches.flatMap(({ stored: patient, rows }) =>
    rows.flatMap((row) => {
      const exam = patient.exams.find(({ name }) => name === (row.exam ?? defaultExamName))
      const held = row.exam === null ? patient : exam
      const masks = exam ? [...exam.segmentations, exam.brainMask ?? []].flat() : []
      const images = [
        ...(exam?.scans ?? []).map(({ sequence }) => sequence),
        ...masks.filter(({ origin }) => origin === 'import').map(maskName),
      ]
      const stays = (kind: 'variable' | 'survival', name: string): boolean =>
        Boolean(held?.[kind === 'variable' ? 'variables' : kind].has(name)) &&
        !cleared.has(subjectOf({ patientId: patient.id, kind, name }))
      const blanks = plan.variables.filter((_, n) => row.values[n] === null).map(({ name }) => name)
      return [
        ...images.filter((name) => imageColumns.has(name) && !imagesIn(row).includes(name)),
        ...[...blanks, ...plan.emptyNames].filter((name) => stays('variable', name)),
        ...plan.endpoints.filter((name, n) => !row.survival[n] && stays('survival', name)),
      ].map((name) => `${name} of ${row.patient}${row.exam === null ? '' : ` ${row.exam}`}`)
    }),
  )
  const cause = `Empty in the table, but kept from before, and used by studies: ${someOf(kept, 10)}.`
  const action = 'To drop these values, import into a new cohort'
  return kept.length > 0 ? [message(cause, { ...useNewCohort, action })] : []
}
