import type { CandidateResult, Cohort, FitDescription, Results } from '../../../contract/results'
import { median } from '../../../engine/statistics/descriptive'
import { entryOf } from '../../../engine/table'
import { schemes } from '../../../engine/validation/splitting/schemes'
import type { Marked } from '../charts/points'

export const daysPerMonth = 365.25 / 12

export function metricName({ kind, classes }: Pick<Cohort, 'kind' | 'classes'>): string {
  return kind === 'survival' ? 'C-index' : classes.length > 2 ? 'macro AUC' : 'AUC'
}

/** Whether the headline ranks all held-out patients together, or only within their own folds. */
export const isPooled = ({ validations }: Results): boolean =>
  entryOf(schemes, validations[0].scheme).pooled

export const sampleNoun = ({ samples, patients }: Cohort): string =>
  samples.length === patients ? 'patient' : 'sample'

export function candidateName(
  { arms }: Results,
  { arm, model }: FitDescription | CandidateResult,
): string {
  return arms.length === 1 ? model : `${model} on ${arm}`
}

/** The fits, sorted by how often the headline's procedure chose them. */
export function leadingFits({ fits, validations: [{ candidates }] }: Results): FitDescription[] {
  const weight = (fit: FitDescription): number =>
    Number(fit.inFinalModel) +
    (candidates.find(({ arm, model }) => arm === fit.arm && model === fit.model)?.chosen ?? 0)
  return fits.toSorted((a, b) => weight(b) - weight(a))
}

/** Each model once, on its leading arm. */
export function fitOfEachModel(results: Results): FitDescription[] {
  return leadingFits(results).filter(
    (fit, n, all) => all.findIndex(({ model }) => model === fit.model) === n,
  )
}

/** Samples by class or, for survival, by what is known of them at the median time of events. */
export function outcomeGroups({ kind, classes, samples }: Cohort): {
  groups: readonly string[]
  samples: Marked[]
} {
  const cut = median(samples.flatMap(({ event, days }) => (event ? (days ?? []) : [])))
  const day = `day ${Math.round(cut)}`
  return {
    groups:
      kind === 'classes' ? classes : [`no event by ${day}`, `event by ${day}`, 'censored sooner'],
    samples: samples.map(({ id, patient, label, days = 0, event }) => ({
      name: id,
      patient,
      group: label ?? (days > cut ? 0 : event ? 1 : 2),
    })),
  }
}
