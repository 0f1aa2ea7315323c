import type { RegionAgreement } from '../../contract/mask-comparison'
import type { ExternalValidation, ModelSummary, Performance } from '../../contract/model'
import type { ReviewRow } from '../../contract/viewing'
import type { DemoSite } from './sites'

// What the demo says after each step.

const figure = (value: number | null): string => value?.toFixed(2) ?? 'undefined'

function cIndex({ value, low, high }: Performance['headline']): string {
  return `C-index ${figure(value)} (95% interval ${figure(low)} to ${figure(high)})`
}

export function generated(sites: readonly DemoSite[]): string {
  const counts = sites.map(
    ({ cohort, patients, exams }) => `${patients} at ${cohort.name} (${exams} exams)`,
  )
  return `Generated synthetic patients with gliomas: ${counts.join(' and ')}. None is a real person.`
}

export function segmented(agreement: readonly RegionAgreement[]): string {
  const dice = (name: string): string =>
    figure(agreement.find(({ region }) => region === name)?.meanDice ?? null)
  return (
    `Segmented the ${agreement.at(0)?.exams ?? 0} exams that had no outline. Mean Dice against the synthetic truth: ` +
    `whole tumour ${dice('whole')}, core ${dice('core')}, enhancing ${dice('enhancing')}.`
  )
}

export function awaitingReview(rows: readonly ReviewRow[]): string {
  const waiting = rows.filter(({ maskStatus }) => maskStatus === 'automatic')
  const first = waiting.toSorted((a, b) => (a.predictedDice ?? 0) - (b.predictedDice ?? 0)).at(0)
  if (!first) return 'No automatic mask is waiting for review.'
  return (
    `Nobody has reviewed ${waiting.length} automatic masks. ` +
    `The least certain is that of ${first.subject}, with a predicted Dice of ${figure(first.predictedDice)}.`
  )
}

export function modelled({ cohort }: DemoSite, { performance }: ModelSummary): string {
  return `Measured the tumours and modelled survival at ${cohort.name}: cross-validated ${cIndex(performance.headline)}.`
}

export function validated({ cohort }: DemoSite, { headline }: ExternalValidation): string {
  return `Validated the model at ${cohort.name}, which has another scanner: ${cIndex(headline)}.`
}
