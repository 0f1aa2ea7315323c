import type { JobInput } from '../../contract/jobs'
import { someOf } from '../../contract/messages'
import type { PredictedCase, Predictions } from '../../contract/model'
import { followUpDays } from '../../engine/learning/predict'
import { range } from '../../engine/learning/vectors'
import { type InputSummary, outsideRange } from '../../engine/model/distribution'
import { driversOf } from '../../engine/model/drivers'
import { inputsOf } from '../../engine/model/inputs'
import { type FinalModel, predictModel } from '../../engine/validation/fitting/final-model'
import { predictedClass } from '../../engine/validation/scoring/predicted-class'
import { readModel } from '../../formats/model'
import { classNames } from '../../formats/model/schema'
import { findColumn } from '../../formats/table'
import { modelNotices } from '../../rules/models'
import { type Cases, readCases } from './cases'
import { summaryOf } from './library'
import { predictionTable } from './prediction-table'

const curveSteps = 60

type Flags = Pick<PredictedCase, 'outside' | 'missing'>

function flagsOf(
  { model, predictors, usable }: Cases,
  summaries: readonly InputSummary[],
): Flags[] {
  const { columns } = predictors
  const beyond = inputsOf(model).map((input, j) => outsideRange(input, summaries[j], columns[j]))
  return usable.map(({ places }) => {
    const mostly = (holds: (place: number) => boolean): boolean =>
      2 * places.filter(holds).length >= places.length
    return {
      outside: columns.filter((_, j) => mostly((at) => beyond[j][at])).map(({ name }) => name),
      missing: columns.filter(({ values }) => mostly((at) => !Number.isFinite(values[at]))).length,
    }
  })
}

function flagNotes(cases: readonly PredictedCase[], inputCount: number): string[] {
  const listing = (lead: string, countOf: (own: PredictedCase) => number): string[] => {
    const flagged = cases.filter((own) => countOf(own) > 0).sort((a, b) => countOf(b) - countOf(a))
    const named = flagged.map((own) => `${own.id} (${countOf(own)} of ${inputCount})`)
    return flagged.length > 0 ? [`${lead}: ${someOf(named)}.`] : []
  }
  return [
    ...listing(
      'Inputs over 3 standard deviations from the training mean, or of a new category',
      ({ outside }) => outside.length,
    ),
    ...listing('Missing inputs, filled in from the training data', ({ missing }) => missing),
  ]
}

/**
 * States the threshold, since a class predicted at a probability below 0.5 would look like a
 * mistake.
 */
function thresholdNotes({ threshold }: FinalModel, classes: readonly string[]): string[] {
  if (!threshold || threshold.value === 0.5) return []
  return [
    `"${classes[1]}" is predicted where its probability is above the model's threshold of ${Number(threshold.value.toPrecision(3))}.`,
  ]
}

/**
 * The days of the survival curve: even steps through the training follow-up, plus the model's
 * horizons.
 */
function curveDaysOf({ members, horizonsDays }: FinalModel): number[] {
  const lastDay = followUpDays(members[0].pipeline)
  const steps = lastDay > 0 ? range(curveSteps + 1).map((n) => (n * lastDay) / curveSteps) : []
  return [...new Set([...steps, ...horizonsDays])].sort((a, b) => a - b)
}

export async function predict({
  modelPath,
  source,
  settings,
  details,
}: JobInput<'models.predict'>): Promise<Predictions> {
  const opened = await readModel(modelPath)
  const { file } = opened
  const read = await readCases(opened, source, settings)
  const { model, table, ids, samples, predictors, usable } = read
  const classes = classNames(file)
  const [horizonsDays, curveDays] = details ? [model.horizonsDays, curveDaysOf(model)] : [[], []]
  const places = usable.map((sample) => sample.places)
  const { predictions, notes } = predictModel(
    { ...model, horizonsDays: curveDays },
    predictors,
    places,
  )
  const called = predictions.map(
    (own) => classes.at(predictedClass(own, model.threshold?.value)) ?? null,
  )
  const drivers = details ? driversOf(model, predictors, places, called) : []
  const flags = flagsOf(read, file.training.inputs)
  const patients = findColumn(table, 'patient') ?? ids

  let next = 0
  const cases = samples.map(({ rows: [row], failure }): PredictedCase => {
    const n = failure === null ? next++ : usable.length
    const scores = predictions.at(n) ?? []
    return {
      id: ids.texts[row],
      patient: patients.texts[row],
      failure,
      prediction: called.at(n) ?? null,
      ...(classes.length > 0
        ? { probabilities: scores, risk: null, survival: [] }
        : { probabilities: [], risk: scores.at(0) ?? null, survival: scores.slice(1) }),
      drivers: drivers.at(n) ?? [],
      ...(flags.at(n) ?? { outside: [], missing: 0 }),
    }
  })
  const repeats = 'path' in source && samples.length < table.rowCount
  const byRow = new Array<PredictedCase>(table.rowCount)
  samples.forEach(({ rows }, n) => rows.forEach((row) => (byRow[row] = cases[n])))
  const layout = { idName: ids.name, classes, details, horizonsDays, curveDays }
  return {
    model: summaryOf(file, opened.fingerprint),
    curveDays,
    cases,
    table: predictionTable(repeats ? byRow : cases, layout),
    notes: [
      ...modelNotices(file),
      ...thresholdNotes(model, classes),
      ...table.notes,
      ...(repeats
        ? [`Rows with the same "${ids.name}" vote, as in training, and each shows the result.`]
        : []),
      ...notes,
      ...flagNotes(cases, predictors.columns.length),
    ],
  }
}
