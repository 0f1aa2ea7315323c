import { placesOf } from '../../statistics/descriptive'
import { chiSquareTail } from '../../statistics/distributions'
import { kaplanMeier, medianSurvival } from '../../survival/kaplan-meier'
import { logRank } from '../../survival/log-rank'
import { type Survival, takeSurvival } from '../../survival/survival'
import type { Plan } from '../plan'
import type { OutOfFold, RiskGroups } from '../results'
import { heldOutClass } from './predicted-class'

const month = 365.25 / 12
const tickStepsDays = [1, 7, ...[1, 3, 6, 12, 24, 60].map((months) => months * month)]
const mostTicks = 8

/**
 * Kaplan-Meier curves and their log-rank test. `groups` index `names`, with one case a patient.
 * `inflation` multiplies the variance behind both.
 */
export function riskGroupsOf(
  survival: Survival,
  groups: readonly number[],
  names: readonly string[],
  inflation = 1,
): RiskGroups {
  const lastDay = Array.from(survival.days).reduce((a, b) => Math.max(a, b), 0)
  const step = tickStepsDays.find((days) => lastDay / days < mostTicks) ?? lastDay / (mostTicks - 1)
  const tickDays = Array.from({ length: Math.floor(lastDay / step) + 1 }, (_, i) => i * step)
  const members = placesOf(groups)
  const test = logRank(survival, groups, names.length)
  const chiSquare = test.chiSquare / inflation
  return {
    groups: names.map((name, group) => {
      const own = members.get(group) ?? []
      const steps = kaplanMeier(takeSurvival(survival, own), 'log-log', inflation)
      const atRisk = tickDays.map((day) => own.filter((i) => survival.days[i] >= day).length)
      return { name, patients: own.length, medianDays: medianSurvival(steps), steps, atRisk }
    }),
    tickDays,
    logRank: { ...test, chiSquare, p: chiSquareTail(chiSquare, test.df) },
  }
}

/** Each sample's survival, whether or not that is the outcome. NaN days are unknown. */
export function sampleSurvival({ samples, data }: Plan): Survival | undefined {
  if (samples.outcome.kind === 'survival') return samples.outcome
  return (
    data.survival &&
    takeSurvival(
      data.survival,
      samples.rows.map(([row]) => row),
    )
  )
}

/** Survival statistics take their cases to be independent, so each patient counts once. */
export function firstSamples({ samples }: Plan): number[] {
  return [...placesOf(samples.patients).values()].map(([first]) => first)
}

export function predictedGroups(
  plan: Plan,
  outOfFold: OutOfFold,
  inflation: number,
): RiskGroups | null {
  const { outcome, patients } = plan.samples
  const survival = sampleSurvival(plan)
  // If a patient's samples are of several classes, as regions can be, the patient has no single
  // predicted group.
  const isOneClass = (own: number[]): boolean =>
    outcome.kind === 'survival' || own.every((i) => outcome.labels[i] === outcome.labels[own[0]])
  if (!survival || ![...placesOf(patients).values()].every(isOneClass)) return null
  const cases = firstSamples(plan).flatMap((sample) => {
    const own = outOfFold.scores[sample]
    if (!own || Number.isNaN(survival.days[sample])) return []
    return [
      {
        sample,
        group: outcome.kind === 'classes' ? heldOutClass(outOfFold, sample) : Number(own[0] > 0.5),
      },
    ]
  })
  if (cases.length === 0) return null
  const names =
    outcome.kind === 'classes'
      ? outcome.classes.map((name) => `predicted ${name}`)
      : ['low risk', 'high risk']
  return riskGroupsOf(
    takeSurvival(
      survival,
      cases.map(({ sample }) => sample),
    ),
    cases.map(({ group }) => group),
    names,
    inflation,
  )
}
