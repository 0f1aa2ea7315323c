import type { PlannedCase, RunPlan } from '../../contract/run'
import { namesVolume } from '../../engine/cohort/column-names'
import { guardRows } from '../../engine/cohort/guard'
import { volumeName } from '../../engine/validation/reference/variables'
import type { Findings } from './findings'
import { knownColumns, outcomeOf } from './plan-table'

/** The content keys of a case's scans and of its mask. */
function imagesOf(
  { exams }: RunPlan,
  { readings }: PlannedCase,
): { scans: string; mask: string } | null {
  const exam = exams.at(readings.at(0)?.exam ?? exams.length)
  if (!exam) return null
  const keys = exam.scans.map(({ key }) => key)
  return { scans: keys.sort().join(), mask: exam.segmentation?.key ?? '' }
}

/**
 * Runs the leakage checks on everything that is known before measuring. `headings` has the imported
 * features that the user did not explicitly choose. `written` has each case's raw value of the
 * outcome variable.
 */
export function guardPlan(
  plan: RunPlan,
  headings: ReadonlyMap<string, string>,
  written: readonly unknown[] | undefined,
  findings: Findings,
): RunPlan {
  const { cases, study, importedFeatures, exclusions } = plan
  if (cases.length === 0) return plan
  const { imported, covariates } = knownColumns(plan, cases)
  const isKnown = study.outcome && study.outcome.use !== 'labels'
  const { people, barred, notes, problems } = guardRows({
    names: cases.map(({ name }) => name),
    people: cases.map(({ patient }) => patient),
    images: cases.map((item) => imagesOf(plan, item)),
    columns: [...imported, ...covariates],
    headings,
    outcome: isKnown ? outcomeOf(plan, cases) : undefined,
    written,
  })
  findings.notes.push(...notes)
  findings.problems.push(...problems)
  const isKept = importedFeatures.map((name) => !barred.has(name))
  const kept = <Item>(items: readonly Item[]): readonly Item[] =>
    barred.size === 0 ? items : items.filter((_, n) => isKept[n])
  const renamed = new Map(cases.map(({ patient }, n) => [patient, people[n]]))
  const likeVolumes = [...covariates, ...kept(imported)].filter(
    ({ name, levels }) => !levels && namesVolume(name),
  )
  // A run's features.csv has several volume columns. Prefer the whole tumour's, which has this
  // name.
  const likeVolume = likeVolumes.find(({ name }) => name === volumeName) ?? likeVolumes.at(0)
  const volume = plan.volume ?? (plan.exams.length === 0 ? likeVolume?.name : undefined)
  if (volume !== undefined) findings.notes.push(`The tumour volume is taken from "${volume}".`)
  return {
    ...plan,
    volume,
    importedFeatures: kept(importedFeatures),
    featureCount: plan.featureCount - barred.size,
    cases: cases.map((item, n) => ({ ...item, patient: people[n], imported: kept(item.imported) })),
    exclusions: exclusions.map((exclusion) => {
      const person = renamed.get(exclusion.person ?? exclusion.patient)
      return person === undefined || person === exclusion.patient
        ? exclusion
        : { ...exclusion, person }
    }),
  }
}
