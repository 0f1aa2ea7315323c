import { InputError } from '../input-error'
import { indices, placesOf } from '../statistics/descriptive'
import { fitMixture } from '../survival/mixture'
import { type CohortData, takeCohort } from './cohort-data'
import type { SurvivalCut } from './results'

/** Short survival, the positive class, is an event on or before the cut. */
export function cutSurvival(
  data: CohortData,
  cut: number | 'mixture',
): { data: CohortData; survivalCut: SurvivalCut } {
  const { outcome, patients, rowCount } = data.dataset
  if (outcome.kind !== 'survival') throw new Error('Only survival can be cut')
  const { days, events } = outcome
  const byPatient = [...placesOf(patients).values()]
  const eventDays = byPatient
    .flatMap(([row]) => (events[row] ? [days[row]] : []))
    .sort((a, b) => a - b)
  const mixture = cut === 'mixture' ? fitMixture(eventDays) : null
  const cutDays = cut === 'mixture' ? mixture?.cutDays : cut
  if (cutDays === undefined) {
    throw new InputError(
      `The ${eventDays.length} event times do not form a short and a long group, so a mixture proposes no cut.`,
      { action: 'Give the cut in days', setting: 'analysis.survivalCut' },
    )
  }
  const isShort = (row: number): boolean => events[row] === 1 && days[row] <= cutDays
  const isKnown = (row: number): boolean => isShort(row) || days[row] >= cutDays
  const labels = indices(rowCount).map((row) => Number(isShort(row)))
  const classed: CohortData = {
    ...data,
    dataset: { ...data.dataset, outcome: { kind: 'classes', classes: ['long', 'short'], labels } },
    survival: { days, events },
  }
  const excludedPatients = byPatient.filter((rows) => !rows.some(isKnown)).length
  const origin = mixture
    ? `The cut was proposed by a two-component Gaussian mixture of the event times of ${eventDays.length} patients, before any fold was made. It saw no feature, but it did see the times of patients who were later held out.`
    : 'The cut was given in the settings.'
  return {
    data: takeCohort(classed, [...indices(rowCount)].filter(isKnown)),
    survivalCut: {
      cutDays,
      method: mixture ? 'mixture' : 'given',
      description: `Short survival is an event within ${Number(cutDays.toFixed(1))} days. ${origin} Patients censored before it and left out: ${excludedPatients}.`,
      mixture,
      eventDays,
      excludedPatients,
    },
  }
}
