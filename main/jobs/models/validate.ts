import { join } from 'node:path'
import { version } from '../../../package.json'
import type { JobInput, JobOutput } from '../../contract/jobs'
import { causeOf } from '../../contract/messages'
import { validationFiles } from '../../contract/model'
import { takePredictors } from '../../engine/learning/dataset'
import { type Drift, driftOf, type InputSummary } from '../../engine/model/distribution'
import { compareExternally } from '../../engine/model/external-comparison'
import {
  acquisitionWarnings,
  type ExternalValidation,
  externalVerdict,
  externalWarnings,
  scoreExternally,
  survivalGroupsOf,
} from '../../engine/model/external-validation'
import { inputsOf } from '../../engine/model/inputs'
import { Random } from '../../engine/statistics/random'
import { takeSurvival } from '../../engine/survival/survival'
import { anySynthetic } from '../../engine/synthetic/patient-ids'
import { predictModel } from '../../engine/validation/fitting/final-model'
import { readModel } from '../../formats/model'
import { outcomeIn } from '../../formats/model/outcome'
import { replaceTogether } from '../../formats/replace-together'
import { writeAtomically } from '../../formats/write-atomically'
import { validationDocument } from '../../report/external-validation'
import { modelNotices } from '../../rules/models'
import { writeDocument } from '../reports/write-document'
import { type Cases, readCases } from './cases'
import { readBaselines } from './baseline-data'
import { cutAt, type ScoredCases, scoredCases } from './scored-cases'
import { validationPeople } from './validation-people'

function driftIn(
  { model, predictors, usable }: Cases,
  { scored, samples }: ScoredCases,
  training: readonly InputSummary[],
): Drift[] {
  const { columns } = takePredictors(
    predictors,
    scored.flatMap((n) => usable[n].places),
  )
  const patients = Array.from(samples.ofRow, (sample) => samples.patients[sample])
  return inputsOf(model)
    .map((input, j) => driftOf(input, training[j], columns[j], patients))
    .sort((a, b) => Math.abs(b.shift ?? 0) - Math.abs(a.shift ?? 0))
}

export async function validate({
  modelPath,
  source,
  settings,
  trainedOn,
}: JobInput<'models.validate'>): Promise<JobOutput<'models.validate'>> {
  const opened = await readModel(modelPath)
  const { file, fingerprint } = opened
  const { name, question, notice, performance, training } = file
  const cases = await readCases(opened, source, settings)
  const { model, table, ids, usable, predictors } = cases
  const notes = [...modelNotices(file), ...table.notes]
  const observed = outcomeIn(table, file, settings, notes)
  const cutDays = file.outcome.kind === 'survival' ? file.outcome.cutDays : null
  const outcome = cutDays === null ? observed : cutAt(observed, cutDays)
  const { people, trainees, ...found } = validationPeople(cases, source, file, settings, trainedOn)
  notes.push(...found.notes)
  const chosen = scoredCases(cases, people, outcome, trainees)
  const { scored, samples, cohort, leftOut } = chosen

  const predicted = predictModel(
    model,
    predictors,
    scored.map((n) => usable[n].places),
  )
  const { predictions } = predicted
  const random = new Random(settings.seed)
  const results = scoreExternally(samples, predictions, model, random)
  const {
    comparators,
    warnings: unread,
    ...described
  } = readBaselines(file, cases, chosen, settings)
  const comparison = compareExternally(samples, predictions, model, comparators, random)
  const drift = driftIn(cases, chosen, training.inputs)
  const { patients, classPatients, events } = training
  const warnings = [
    ...unread,
    ...acquisitionWarnings(described.acquisition),
    ...externalWarnings(cohort, drift, patients),
    ...predicted.notes,
  ]
  const survival =
    observed.kind === 'survival' &&
    takeSurvival(
      observed,
      scored.map((n) => usable[n].rows[0]),
    )
  const validation: ExternalValidation = {
    format: 1,
    gyrusVersion: version,
    seed: settings.seed,
    synthetic: file.synthetic ?? anySynthetic(ids.texts),
    model: {
      name,
      question,
      fingerprint,
      notice,
      patients,
      classPatients,
      events,
      performance,
      threshold: model.threshold ?? null,
    },
    verdict: externalVerdict(
      results.headline,
      performance.headline,
      cohort,
      comparison,
      comparators.usesImages,
    ),
    warnings: warnings.map(causeOf),
    cohort,
    ...described,
    ...comparison,
    ...results,
    survivalGroups: survival
      ? survivalGroupsOf(samples, survival, predictions, model.threshold?.value)
      : null,
    drift,
  }
  await replaceTogether(settings.outPath, async (folderPath) => {
    const { report, results } = validationFiles
    await writeDocument(
      join(folderPath, report),
      validationDocument(validation, file.recipe?.settings),
    )
    await writeAtomically(join(folderPath, results), `${JSON.stringify(validation, null, 1)}\n`)
  })
  return {
    validation,
    notes: [...notes, ...(leftOut ? [`Left out. ${leftOut}`] : []), ...warnings],
    failures: cases.samples.flatMap(({ rows, failure }) =>
      failure ? { patient: ids.texts[rows[0]], reason: failure } : [],
    ),
  }
}
