import type { CohortName } from '../../contract/cohort'
import { isUnnamed, schemesFitting } from '../../rules/labels'
import { message } from '../../contract/messages'
import { owningCohortId } from '../../store/queries/cohorts'
import { labelsOfCohort } from '../../store/queries/labels'
import type { Context } from '../context'

/** Warns if a cohort has several unnamed labels. Their meaning is never guessed. */
export async function noteUnnamedLabels(context: Context, cohort: CohortName): Promise<void> {
  const labels = await labelsOfCohort(context.workspace().db, owningCohortId(cohort))
  const values = labels.filter(isUnnamed).map(({ value }) => value)
  if (values.length < 2) return
  const naming = schemesFitting(values).at(0) ?? `${values[0]}=NAME,${values[1]}=NAME`
  const cause = `The masks hold the labels ${values.join(', ')}, which have no names.`
  const remedy = { action: 'Name them', setting: 'labels', example: naming, call: 'tables.import' }
  context.note(message(cause, remedy))
}
