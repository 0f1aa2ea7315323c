import { join } from 'node:path'
import { version } from '../../../package.json'
import type { Validating } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import type { JobInput, JobOutput } from '../../contract/jobs'
import { validationFiles } from '../../contract/model'
import { trainingTable } from '../../contract/training-table'
import { type Outcome, takeOutcome, takePredictors } from '../../engine/learning/dataset'
import { driftOf, fewestToSummarise } from '../../engine/model/distribution'
import {
  countsOf,
  type ExternalValidation,
  externalVerdict,
  externalWarnings,
  scoreExternally,
  survivalGroupsOf,
} from '../../engine/model/external-validation'
import { inputsOf } from '../../engine/model/inputs'
import { placesOf } from '../../engine/statistics/descriptive'
import { Random } from '../../engine/statistics/random'
import { takeSurvival } from '../../engine/survival/survival'
import { predictModel } from '../../engine/validation/final-model'
import { samplesOf } from '../../engine/validation/samples'
import { readModel } from '../../formats/model'
import { outcomeIn } from '../../formats/model/outcome'
import { findColumn } from '../../formats/table'
import { JoinedTables } from '../../formats/training-table/joined'
import { patientsIn } from '../../formats/training-table/patients'
import { writeAtomically } from '../../formats/write-atomically'
import { validationDocument } from '../../report/external-validation'
import { writeDocument } from '../reports/write-document'
import { type Cases, readCases } from './cases'

function patientsOf({ table, ids }: Cases, asked: Validating['patient']): readonly string[] {
  const patient = asked ?? findColumn(table, 'patient')?.name
  const columns = table.columns.includes(ids) ? table.columns : [ids, ...table.columns]
  const settings = trainingTable.parse({ path: table.path, id: ids.name, patient })
  return patientsIn(new JoinedTables({ ...table, columns }, ids.name), settings)
}

/** As in training: short is an event by the cut, and whoever was censored before it has no class. */
function cutAt(outcome: Outcome, cutDays: number | null): Outcome {
  if (outcome.kind === 'classes' || cutDays === null) return outcome
  const labels = Int32Array.from(outcome.days, (day, row) =>
    outcome.events[row] === 1 && day <= cutDays ? 1 : day >= cutDays ? 0 : -1,
  )
  return { kind: 'classes', classes: ['long', 'short'], labels }
}

export async function validate({
  modelPath,
  source,
  settings,
  trainedOn,
}: JobInput<'models.validate'>): Promise<JobOutput<'models.validate'>> {
  const opened = await readModel(modelPath)
  const { file, fingerprint } = opened
  const cases = await readCases(opened, source, settings)
  const { model, table, ids, usable } = cases
  const notes = [...table.notes]
  const observed = outcomeIn(table, file, settings, notes)
  const outcome = cutAt(observed, file.outcome.kind === 'survival' ? file.outcome.cutDays : null)
  const patients = patientsOf(cases, settings.patient)
  const predicted = predictModel(
    model,
    cases.predictors,
    usable.map(({ places }) => places),
  )

  const seen = new Set(trainedOn)
  const reasons = usable.map(({ rows: [row] }) => {
    if (seen.has(patients[row])) return 'Among the training patients'
    const known = outcome.kind === 'classes' ? outcome.labels[row] >= 0 : outcome.days[row] >= 0
    return known ? null : 'No known outcome'
  })
  const failed = cases.samples.filter(({ failure }) => failure !== null)
  const leftOut = [
    ...placesOf([...failed.map(() => 'No prediction could be made'), ...reasons]),
  ].flatMap(([reason, { length }]) => (reason === null ? [] : { reason, samples: length }))
  const scored = usable.filter((_, n) => reasons[n] === null)
  const predictions = predicted.predictions.filter((_, n) => reasons[n] === null)
  const rows = scored.flatMap((sample) => sample.rows)
  const rowPatients = scored.flatMap((sample) => sample.rows.map(() => patients[sample.rows[0]]))
  const samples = samplesOf(
    {
      patients: rowPatients,
      samples: scored.flatMap((sample, n) => sample.rows.map(() => String(n))),
      outcome: takeOutcome(outcome, rows),
    },
    rows.map((row) => ids.texts[row]),
  )
  const cohort = { ...countsOf(samples), leftOut }
  const why = leftOut.map(({ reason, samples: count }) => `${reason}: ${count}. `).join('')
  const [first] = failed
  const cause = failed.length > 0 ? `${ids.texts[first.rows[0]]}: ${first.failure} ` : ''
  if (cohort.patients < fewestToSummarise) {
    throw new InputError(
      `${table.path} leaves ${cohort.patients} patients to validate on, and a report of fewer than ${fewestToSummarise} would describe individuals. ${why}${cause}`.trim(),
    )
  }
  if (cohort.events === 0 || cohort.classes.filter((own) => own.patients > 0).length === 1)
    throw new InputError(
      `${table.path}: the patients who can be scored all have the same outcome. ${why}Add others.`,
    )

  const { columns } = takePredictors(
    cases.predictors,
    scored.flatMap(({ places }) => places),
  )
  const drift = inputsOf(model)
    .map((input, j) => driftOf(input, file.training.inputs[j], columns[j], rowPatients))
    .sort((a, b) => Math.abs(b.shift ?? 0) - Math.abs(a.shift ?? 0))
  const results = scoreExternally(
    samples,
    predictions,
    model.horizonsDays,
    new Random(settings.seed),
  )
  const { name, question, notice, performance, training } = file
  const firstRows = scored.map((sample) => sample.rows[0])
  const validation: ExternalValidation = {
    format: 1,
    gyrusVersion: version,
    seed: settings.seed,
    model: { name, question, fingerprint, notice, patients: training.patients, performance },
    ...results,
    verdict: externalVerdict(results.headline, performance.headline, cohort.patients),
    warnings: [...externalWarnings(cohort, drift, training.patients), ...predicted.notes],
    cohort,
    survivalGroups:
      observed.kind === 'survival'
        ? survivalGroupsOf(samples, takeSurvival(observed, firstRows), predictions)
        : null,
    drift,
  }
  await writeDocument(
    join(settings.outPath, validationFiles.report),
    validationDocument(validation),
  )
  await writeAtomically(
    join(settings.outPath, validationFiles.results),
    `${JSON.stringify(validation, null, 1)}\n`,
  )
  return {
    validation,
    notes: [...(notice ? [notice] : []), ...notes, ...(why ? [`Left out. ${why}`.trim()] : [])],
    failures: failed.map((own) => ({ patient: ids.texts[own.rows[0]], reason: own.failure ?? '' })),
  }
}
