import type { JobInput } from '../../contract/jobs'
import type { PredictedCase, Predictions, PredictionTable } from '../../contract/model'
import { followUpDays } from '../../engine/learning/predict'
import { range } from '../../engine/learning/vectors'
import { type InputSummary, outsideRange } from '../../engine/model/distribution'
import { driversOf } from '../../engine/model/drivers'
import { inputsOf } from '../../engine/model/inputs'
import { argMax } from '../../engine/statistics/descriptive'
import { predictModel } from '../../engine/validation/final-model'
import { readModel } from '../../formats/model'
import { classNames } from '../../formats/model/schema'
import { csvText, findColumn, someOf, writeTable } from '../../formats/table'
import { type Cases, readCases } from './cases'
import { summaryOf } from './library'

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
    ...listing('Inputs outside the training range', ({ outside }) => outside.length),
    ...listing('Missing inputs, filled in from the training data', ({ missing }) => missing),
  ]
}

type Cell = PredictionTable['rows'][number][number]

function detailCells({ drivers, outside, missing, failure }: PredictedCase): Cell[] {
  const shares = drivers.map(
    ({ name, share }) => `${name} ${share > 0 ? '+' : ''}${share.toFixed(2)}`,
  )
  return [shares.join('; '), outside.join('; '), failure ? null : missing, failure]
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
  const lastDay = followUpDays(model.members[0].pipeline)
  const curveDays =
    details && lastDay > 0 ? range(curveSteps + 1).map((n) => (n * lastDay) / curveSteps) : []
  const horizonsDays = details ? model.horizonsDays : []
  const places = usable.map((sample) => sample.places)
  const { predictions, notes } = predictModel(
    { ...model, horizonsDays: [...horizonsDays, ...curveDays] },
    predictors,
    places,
  )
  const called = predictions.map((own) => classes.at(argMax(own)) ?? null)
  const drivers = details ? driversOf(model, predictors, places, called) : []
  const flags = flagsOf(read, file.training.inputs)
  const patients = findColumn(table, 'patient') ?? ids

  const printed =
    classes.length > 0
      ? ['prediction', ...classes.map((name) => `probability_${name}`)]
      : ['risk', ...horizonsDays.map((day) => `survival_${day}_days`)]
  const lines: Cell[][] = []
  let next = 0
  const cases = samples.map(({ rows, failure }, place): PredictedCase => {
    const n = failure === null ? next++ : usable.length
    const scores = predictions.at(n) ?? []
    const own: PredictedCase = {
      id: ids.texts[rows[0]],
      patient: patients.texts[rows[0]],
      failure,
      prediction: called.at(n) ?? null,
      probabilities: classes.length > 0 ? scores : [],
      risk: classes.length > 0 ? null : (scores.at(0) ?? null),
      survival: classes.length > 0 ? [] : scores.slice(1 + horizonsDays.length),
      drivers: drivers.at(n) ?? [],
      ...(flags.at(n) ?? { outside: [], missing: 0 }),
    }
    const values = classes.length > 0 ? [own.prediction, ...scores] : scores
    const line = [
      own.id,
      ...printed.map((_, k) => values.at(k) ?? null),
      ...(details ? detailCells(own) : []),
    ]
    for (const at of 'path' in source ? rows : [place]) lines[at] = line
    return own
  })
  const voted = 'path' in source && samples.length < table.rowCount
  return {
    model: summaryOf(file, opened.fingerprint),
    curveDays,
    cases,
    table: {
      header: [
        ids.name,
        ...printed,
        ...(details ? ['drivers', 'outside_training_range', 'missing_inputs', 'error'] : []),
      ],
      rows: lines,
    },
    notes: [
      ...(file.notice ? [file.notice] : []),
      ...table.notes,
      ...(voted
        ? [`Rows with the same "${ids.name}" vote, as in training, and each shows the result.`]
        : []),
      ...notes,
      ...flagNotes(cases, predictors.columns.length),
    ],
  }
}

export async function savePredictions({
  table,
  outPath,
}: JobInput<'models.savePredictions'>): Promise<string> {
  if (outPath === undefined) return csvText(table)
  await writeTable(outPath, table)
  return ''
}
