import type { CohortName } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { type LabelNaming, nameLabels, schemesFitting, unnamedLabel } from '../../contract/labels'
import type { NewExam } from '../../store/queries/exams'
import { readCohort } from '../../store/queries/load-cohort'
import { saveLabels } from '../../store/queries/segmentations'
import type { Db } from '../../store/tables'
import type { Context } from '../context'

/** Names the labels of each reader's latest segmentation, and counts those that changed. Call it in a transaction. */
export async function renameLabels(
  db: Db,
  cohort: CohortName,
  naming: LabelNaming,
  examIds?: ReadonlySet<number>,
): Promise<number> {
  let renamed = 0
  for (const { code, exams } of (await readCohort(db, cohort)).patients) {
    for (const segmentation of exams.flatMap(({ id, segmentations }) =>
      examIds?.has(id) === false ? [] : segmentations,
    )) {
      try {
        if (await saveLabels(db, segmentation, nameLabels(segmentation.summary.labels, naming)))
          renamed++
      } catch (error) {
        throw error instanceof InputError ? error.about(code) : error
      }
    }
  }
  return renamed
}

/** Lists the values of label maps that have several and no names. What they mean is never guessed. */
export function noteUnnamedLabels(context: Context, exams: readonly NewExam[]): void {
  const labels = exams.flatMap(({ segmentations }) =>
    segmentations.flatMap(({ kind, summary }) => (kind === 'tumour' ? summary.labels : [])),
  )
  const values = [
    ...new Set(
      labels.filter(({ name, value }) => name === unnamedLabel(value)).map(({ value }) => value),
    ),
  ].sort((a, b) => a - b)
  if (values.length < 2) return
  const naming = schemesFitting(values).at(0) ?? `${values[0]}=NAME,${values[1]}=NAME`
  context.note(
    `The masks hold the labels ${values.join(', ')}, which have no names. To name them: gyrus cohort labels ${naming}`,
  )
}
