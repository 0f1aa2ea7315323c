import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import type { Column, Dataset } from '../../main/engine/learning/dataset'
import { frontFitter } from '../../main/engine/learning/front'
import { fitLearner } from '../../main/engine/learning/pipeline'
import { predictPipeline } from '../../main/engine/learning/predict'
import { pipelineSettings } from '../../main/engine/learning/settings'
import { Random } from '../../main/engine/statistics/random'
import { referencePath } from './reference-data'

export const column = (name, values, role: Column['role'] = 'feature'): Column => ({
  name,
  role,
  values: Float64Array.from(values),
})

export const classes = (labels, count = Math.max(...labels) + 1) => ({
  kind: 'classes' as const,
  classes: Array.from({ length: count }, (_, k) => String(k)),
  labels: Int32Array.from(labels),
})

export const survival = (days, events) => ({
  kind: 'survival' as const,
  days: Float64Array.from(days),
  events: Uint8Array.from(events),
})

/** One row for each patient. */
export function datasetOf<O extends Dataset['outcome']>(columns: Column[], outcome: O) {
  const rowCount = (outcome.kind === 'classes' ? outcome.labels : outcome.days).length
  const patients = Array.from({ length: rowCount }, (_, row) => `patient-${row}`)
  return { rowCount, columns, outcome, patients, samples: patients }
}

export const referenceRows = (path): Record<string, string>[] =>
  parse(readFileSync(referencePath(path)), { columns: true, bom: true })

/** A numeric reference table whose outcome is `class`, or `time` and `event`. */
export function referenceDataset(path) {
  const rows = referenceRows(path)
  const numbers = (name) => rows.map((row) => Number(row[name]))
  const names = Object.keys(rows[0]).filter((name) => !['class', 'time', 'event'].includes(name))
  return datasetOf(
    names.map((name) => column(name, numbers(name))),
    'class' in rows[0] ? classes(numbers('class')) : survival(numbers('time'), numbers('event')),
  )
}

/**
 * Synthetic patients at three sites. f0, f1 and age carry the signal; `classCount` 0 gives survival.
 * Features are on very different scales, and a second reader measures them nearly alike.
 */
export function syntheticDataset(
  classCount,
  { rows = 90, features = 8, seed = 1, effect = 2 } = {},
) {
  const random = new Random(seed)
  const draw = () => Array.from({ length: rows }, () => random.normal())
  const [age, noise, ...x] = Array.from({ length: features + 2 }, draw)
  const signal = age.map((a, row) => effect * (x[0][row] - x[1][row] + a / 2))
  const columns = [
    ...x.map((values, j) =>
      column(
        `f${j}`,
        values.map((value) => (value + j) * 10 ** ((j % 4) - 1)),
      ),
    ),
    column(
      'age',
      age.map((a) => 60 + 10 * a),
      'covariate',
    ),
    {
      ...column(
        'sex',
        draw().map((value) => Number(value > 0)),
        'covariate',
      ),
      levels: ['F', 'M'],
    },
  ]
  const latent = signal.map((value, row) => value + noise[row])
  const sorted = latent.toSorted((a, b) => a - b)
  const outcome = classCount
    ? classes(
        latent.map((value) =>
          Math.floor((classCount * sorted.indexOf(value) ** 1.2) / rows ** 1.2),
        ),
      )
    : survival(
        latent.map((value) => 400 * Math.exp(-value / 4)),
        draw().map((value) => Number(value < 0.7)),
      )
  return {
    ...datasetOf(columns, outcome),
    sites: age.map((_, row) => 'ABC'[row % 3]),
    replicates: [
      columns.map((each) => ({ ...each, values: each.values.map((value) => value * 1.001) })),
    ],
  }
}

export const fit = (data, settings = {}, seed = 1) => {
  const parsed = pipelineSettings.parse(settings)
  const random = new Random(seed)
  return fitLearner(frontFitter(data, random)(parsed), parsed.learner, random)
}

export const frontOf = (data, settings = {}) =>
  frontFitter(data, new Random(1))(pipelineSettings.parse(settings))

/** Probabilities, row-major, or risks. */
export function predicted(fitted, predictors) {
  const prediction = predictPipeline(fitted, predictors)
  return prediction.kind === 'classes' ? prediction.probabilities : prediction.risks
}

export const largestGap = (a, b) =>
  a.length === b.length
    ? Array.from(a as number[]).reduce(
        (most, value, i) => Math.max(most, Math.abs(value - b[i])),
        0,
      )
    : Infinity
