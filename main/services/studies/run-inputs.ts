import { groupBy } from '../../rules/group-by'
import type { SourceExam, SourceScan } from '../../contract/preprocessing'
import { scanUnderMask, chooseReference } from '../../rules/choose-scans'
import type { PlannedCase, RunPlan, Staleness } from '../../contract/run'
import { codesOf } from '../../store/queries/cohorts'
import { inputsOfRun } from '../../store/queries/runs'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { planStudy } from './plan'

/**
 * The scans that a run reads: the study's sequences, the registration reference, and the scans that
 * the masks were drawn on.
 */
function scansRead(exam: SourceExam, sequences: readonly string[], named?: string): SourceScan[] {
  const has = (name: string): boolean => exam.scans.some(({ sequence }) => sequence === name)
  const masks = [exam.segmentation, exam.brain].flatMap((mask) => mask ?? [])
  // If the reference or a mask's scan is missing, preprocessing fails. A change to any scan may fix
  // that, so all scans count.
  if ([named, ...masks.map(({ sequence }) => sequence)].some((name) => name && !has(name)))
    return [...exam.scans]
  const reference = chooseReference(exam, sequences.filter(has), named)
  // A manual alignment is relative to the exam's default reference, so that scan is read too.
  const corrected = exam.scans.some(({ adjustment }) => adjustment)
  const all = exam.scans.map(({ sequence }) => sequence)
  const usual = corrected ? chooseReference(exam, all, undefined) : reference
  const others = [reference, usual, ...masks.map((mask) => scanUnderMask(exam, mask, reference))]
  return exam.scans.filter((scan) => sequences.includes(scan.sequence) || others.includes(scan))
}

/** For each patient in the run, a function that collects all the inputs of that patient's cases. */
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
    // Survival is an input for a class outcome too: it gives the Kaplan-Meier curves of the
    // predicted groups.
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

/**
 * Compare the JSON first, for speed. If it differs, compare content keys, which ignore the order of
 * fields.
 */
const differ = (a?: readonly unknown[], b?: readonly unknown[]): boolean =>
  JSON.stringify(a) !== JSON.stringify(b) && keysOf(a).join() !== keysOf(b).join()

/** Compares what a run read with what the same study would read now. */
export async function cohortChangesOf(
  context: Context,
  runId: number,
  plan: RunPlan,
): Promise<Staleness> {
  const workspace = context.workspace()
  const storedInputs = await inputsOfRun(workspace.db, runId)
  // Do not use the stored keys: a later release may compute them differently, and every case would
  // seem changed.
  const read = caseInputs(plan)
  const now = caseInputs(
    (await planStudy(context, plan.study, plan.cohort.id, plan.selection)).plan,
  )
  const codes = await codesOf(workspace.db, plan.cohort.id)
  const wasInRun = (id: number): boolean => Boolean(storedInputs.get(id)?.keys.length)
  const earlier = [...storedInputs].filter(([id]) => wasInRun(id))
  return {
    changed: earlier
      .filter(([id]) => now.has(id) && differ(now.get(id)?.(), read.get(id)?.()))
      .map(([, { code }]) => code),
    added: [...now.keys()].filter((id) => !wasInRun(id)).flatMap((id) => codes.get(id) ?? []),
    removed: earlier.filter(([id]) => !now.has(id)).map(([, { code }]) => code),
  }
}
