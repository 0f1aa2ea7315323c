import type { PlannedCase, RunPlan } from '../../contract/run'
import type { Outcome } from '../../engine/learning/dataset'
import { copiesOutcome, followUp } from '../../engine/validation/outcome-copies'
import { someOf } from '../../formats/table/table'
import { sameText } from './findings'

/** The outcome of each of some rows. */
export function outcomeOf(
  { study, classes }: RunPlan,
  rows: readonly Pick<PlannedCase, 'label' | 'survival'>[],
): Outcome {
  return study.outcome?.use === 'survival'
    ? { kind: 'survival', ...survivalOf(rows) }
    : { kind: 'classes', classes, labels: Int32Array.from(rows, ({ label }) => label ?? -1) }
}

export function survivalOf(rows: readonly Pick<PlannedCase, 'survival'>[]): {
  days: Float64Array
  events: Uint8Array
} {
  return {
    days: Float64Array.from(rows, ({ survival }) => survival?.days ?? NaN),
    events: Uint8Array.from(rows, ({ survival }) => Number(survival?.event ?? false)),
  }
}

/** Every numeric column of a feature table is imported as a feature, and the outcome is often one. */
export function withoutImportedOutcome(plan: RunPlan, headings: readonly string[]): RunPlan {
  const { cases, importedFeatures, study } = plan
  const asked = study.outcome
  if (!asked || asked.use === 'labels' || cases.length === 0) return plan
  const isCopy = copiesOutcome(outcomeOf(plan, cases))
  const leaks = headings.map((name, n) => {
    if (asked.use === 'classes' ? sameText(name, asked.variable) : followUp.test(name)) return true
    const values = Float64Array.from(cases, ({ imported }) => imported[n] ?? NaN)
    return isCopy({ name, role: 'feature', values })
  })
  const dropped = importedFeatures.filter((_, n) => leaks[n])
  if (dropped.length === 0) return plan
  return {
    ...plan,
    importedFeatures: importedFeatures.filter((_, n) => !leaks[n]),
    featureCount: plan.featureCount - dropped.length,
    cases: cases.map((item) => ({ ...item, imported: item.imported.filter((_, n) => !leaks[n]) })),
    notes: [
      ...plan.notes,
      `Not features, since they copy the outcome or are named after it: ${someOf(dropped)}.`,
    ],
  }
}
