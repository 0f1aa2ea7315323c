import type { RunPlan, Staleness } from '../../contract/run'
import { loadCohort } from '../../store/queries/load-cohort'
import { inputsOfRun } from '../../store/queries/runs'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { planStudy } from './plan'

/** For each patient who takes part, a key for each of their cases, over all that a run reads of it. */
export function caseKeys({
  cases,
  exams,
  variables,
  covariates,
  site,
  analysis,
  needs,
  study,
}: RunPlan): Map<number, string[]> {
  const used = variables.map(({ name }) =>
    [...covariates, site, ...analysis.subgroups].includes(name),
  )
  const sequences = [...needs.sequences, ...(needs.optional ?? [])]
  const examOf = (index: number | null): unknown => {
    if (index === null) return null
    const { scans, subject: _subject, baseline: _baseline, ...exam } = exams[index]
    return { ...exam, scans: scans.filter(({ sequence }) => sequences.includes(sequence)) }
  }
  const keys = new Map<number, string[]>()
  for (const { patientId, readings, values, label, survival, imported } of cases) {
    const key = contentKey('case/1', {
      exams: readings.map(({ exam, baseline }) => [examOf(exam), examOf(baseline)]),
      values: values.filter((_, n) => used[n]),
      outcome: study.outcome?.use === 'survival' ? survival : label,
      imported,
    })
    keys.set(patientId, [...(keys.get(patientId) ?? []), key])
  }
  return keys
}

/** Compares what a run read with what the same study would read now. */
export async function stalenessOf(
  context: Context,
  runId: number,
  plan: RunPlan,
): Promise<Staleness> {
  const workspace = context.workspace()
  const then = await inputsOfRun(workspace.db, runId)
  const now = caseKeys((await planStudy(context, plan.study, plan.cohort.id, plan.selection)).plan)
  const { patients } = await loadCohort(workspace, plan.cohort.id)
  const took = (id: number): boolean => Boolean(then.get(id)?.keys.length)
  const earlier = [...then].filter(([id]) => took(id))
  return {
    changed: earlier
      .filter(([id, { keys }]) => now.has(id) && now.get(id)?.join() !== keys.join())
      .map(([, { code }]) => code),
    added: patients.filter(({ id }) => now.has(id) && !took(id)).map(({ code }) => code),
    removed: earlier.filter(([id]) => !now.has(id)).map(([, { code }]) => code),
  }
}
