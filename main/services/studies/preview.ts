import type { StudyPreview } from '../../contract/api/studies'
import { InputError } from '../../contract/errors'
import type { RunPlan } from '../../contract/run'
import type { Context } from '../context'
import { inMemory, measurePlan } from './measure-plan'

/** Measures one patient as a run would. The results are cached for that run. */
export async function previewPlan(
  context: Context,
  plan: RunPlan,
  patientId?: number,
): Promise<StudyPreview> {
  const chosen = plan.cases.find((item) => patientId === undefined || item.patientId === patientId)
  const reading = chosen?.readings.at(0)
  if (!reading) throw new InputError('The study measures no image of this patient. Choose another.')
  const exam = plan.exams[reading.exam]
  const startMs = performance.now()
  const alone = { ...plan, exams: [exam], mainExamCount: 1, marginsMm: [0] }
  const { values, account } = await measurePlan(context, alone, inMemory)
  const seconds = (performance.now() - startMs) / 1000
  const row = values[0]?.[0].values
  if (!row) throw new InputError(account.failures.map(({ reason }) => reason).join(' '))
  const { names } = await context.run('studies.describe', { recipe: plan.recipe })
  const rounds = Math.ceil(
    (plan.exams.length * plan.marginsMm.length) / context.session.workerCount,
  )
  return {
    subject: exam.subject,
    recipe: plan.recipe,
    features: names.map((name, n) => ({ name, value: Number.isNaN(row[n]) ? null : row[n] })),
    notes: [...account.notes, ...account.missing].map(({ text }) => text),
    seconds,
    cohortSeconds: account.extracted > 0 ? seconds * rounds : null,
  }
}
