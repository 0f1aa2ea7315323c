import { groupBy } from '../../rules/group-by'
import type { SourceExam, SourceScan } from '../../contract/preprocessing'
import { scanUnderMask, chooseReference } from '../../rules/choose-scans'
import type { PlannedCase, RunPlan, Staleness } from '../../contract/run'
import { codesOf } from '../../store/queries/cohorts'
import { inputsOfRun } from '../../store/queries/runs'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { planStudy } from './plan'

/** The study's own, the reference, and those that masks follow through registration. */
function scansRead(exam: SourceExam, sequences: readonly string[], named?: string): SourceScan[] {
  const has = (name: string): boolean => exam.scans.some(({ sequence }) => sequence === name)
  const masks = [exam.segmentation, exam.brain].flatMap((mask) => mask ?? [])
  // Such an exam fails in preprocessing, until any of its scans changes.
  if ([named, ...masks.map(({ sequence }) => sequence)].some((name) => name && !has(name)))
    return [...exam.scans]
  const reference = chooseReference(exam, sequences.filter(has), named)
  // A correction by hand is made against the exam's usual reference.
  const corrected = exam.scans.some(({ adjustment }) => adjustment)
  const all = exam.scans.map(({ sequence }) => sequence)
  const usual = corrected ? chooseReference(exam, all, undefined) : reference
  const others = [reference, usual, ...masks.map((mask) => scanUnderMask(exam, mask, reference))]
  return exam.scans.filter((scan) => sequences.includes(scan.sequence) || others.includes(scan))
}

/** For each patient who takes part, a way to gather all that a run reads of each of their cases. */
function caseInputs({
  cases,
  exams,
  variables,
  covariates,
  site,
  analysis,
  needs,
  recipe,
  study,
}: RunPlan): Map<number, () => unknown[]> {
  const used = variables.map(({ name }) =>
    [...covariates, site, ...analysis.subgroups].includes(name),
  )
  const sequences = [...needs.sequences, ...(needs.optional ?? [])]
  const examOf = (index: number | null): unknown => {
    if (index === null) return null
    const {
      scans: _scans,
      subject: _subject,
      scanners: _scanners,
      names: _names,
      baseline,
      ...exam
    } = exams[index]
    const scans = scansRead(exams[index], sequences, recipe.preprocessing.reference)
    if (recipe.preprocessing.registration.betweenExams === 'none') return { ...exam, scans }
    return { ...exam, scans, first: baseline?.scans }
  }
  const read = ({ readings, values, label, survival, imported }: PlannedCase): unknown => ({
    exams: readings.map(({ exam, baseline }) => [examOf(exam), examOf(baseline)]),
    values: values.filter((_, n) => used[n]),
    label,
    // With classes too, survival gives the Kaplan-Meier curves of the predicted groups.
    survival: study.outcome?.use === 'labels' ? null : survival,
    imported,
  })
  const byPatient = groupBy(cases, ({ patientId }) => patientId)
  return new Map(Array.from(byPatient, ([id, own]) => [id, () => own.map(read)]))
}

const keysOf = (cases: readonly unknown[] = []): string[] =>
  cases.map((read) => contentKey('case/1', read))

export function caseKeys(plan: RunPlan): Map<number, string[]> {
  return new Map(Array.from(caseInputs(plan), ([id, cases]) => [id, keysOf(cases())]))
}

/** Equal text settles it quickly. Keys do not mind the order of fields, which a release may change. */
const differ = (a?: readonly unknown[], b?: readonly unknown[]): boolean =>
  JSON.stringify(a) !== JSON.stringify(b) && keysOf(a).join() !== keysOf(b).join()

/** Compares what a run read with what the same study would read now. */
export async function cohortChangesOf(
  context: Context,
  runId: number,
  plan: RunPlan,
): Promise<Staleness> {
  const workspace = context.workspace()
  const then = await inputsOfRun(workspace.db, runId)
  // Not the stored keys: a later release may derive them otherwise, and all would seem changed.
  const read = caseInputs(plan)
  const now = caseInputs(
    (await planStudy(context, plan.study, plan.cohort.id, plan.selection)).plan,
  )
  const codes = await codesOf(workspace.db, plan.cohort.id)
  const took = (id: number): boolean => Boolean(then.get(id)?.keys.length)
  const earlier = [...then].filter(([id]) => took(id))
  return {
    changed: earlier
      .filter(([id]) => now.has(id) && differ(now.get(id)?.(), read.get(id)?.()))
      .map(([, { code }]) => code),
    added: [...now.keys()].filter((id) => !took(id)).flatMap((id) => codes.get(id) ?? []),
    removed: earlier.filter(([id]) => !now.has(id)).map(([, { code }]) => code),
  }
}
