import * as z from 'zod'
import { InputError } from '../../input-error'
import { message } from '../../message'
import { mean, squaredDeviations, sum } from '../../statistics/descriptive'
import { step } from '../entries'
import { byName } from '../transforms/kind'
import { range } from '../vectors'

const LEAST_ROWS = 3

const unreplicated = message(
  `The robustness step needs features from a second reader or from perturbed masks, for ${LEAST_ROWS} patients or more of each training set.`,
  { action: 'Have the masks measured again', setting: 'replicates' },
  { action: 'Remove the step', setting: '' },
)

/**
 * The two-way, single-measurement intraclass correlation of Shrout and Fleiss (1979), over the rows
 * that every reader measured: ICC(2,1) for agreement, ICC(3,1) for consistency. NaN if undefined.
 */
export function intraclassCorrelation(
  readings: readonly Float64Array[],
  form: 'agreement' | 'consistency',
): number {
  const rows = range(readings[0].length).filter((row) =>
    readings.every((values) => Number.isFinite(values[row])),
  )
  const [n, k] = [rows.length, readings.length]
  if (n < LEAST_ROWS) return NaN
  const table = readings.map((values) => rows.map((row) => values[row]))
  const rowSquares =
    k * squaredDeviations(rows.map((_, i) => mean(table.map((column) => column[i]))))
  const withinReaders = sum(table.map((column) => squaredDeviations(column)))
  const betweenRows = rowSquares / (n - 1)
  const betweenReaders = (n * squaredDeviations(table.map(mean))) / (k - 1)
  const error = (withinReaders - rowSquares) / ((n - 1) * (k - 1))
  const readerBias = form === 'agreement' ? (k * (betweenReaders - error)) / n : 0
  return (betweenRows - error) / (betweenRows + (k - 1) * error + readerBias)
}

export const robustness = step({
  id: 'robustness',
  doc: 'Keeps the features that are reproducible between readers or perturbed masks, by their intraclass correlation (ICC) in the training patients. A feature that was not measured again is kept.',
  outcomes: ['classes', 'survival'],
  stage: 'optional',
  narrows: true,
  params: z.strictObject({
    minIcc: z.number().min(0).max(1).default(0.75).describe('The minimum ICC of a kept feature.'),
    form: z
      .enum(['agreement', 'consistency'])
      .default('agreement')
      .describe(
        'Agreement is ICC(2,1). Consistency is ICC(3,1), which ignores a constant difference between readers.',
      ),
  }),
  obstacle: ({ replicatedRows, mayGainRows }) =>
    replicatedRows < (mayGainRows ? 1 : LEAST_ROWS) ? unreplicated : undefined,
  fit(training, { minIcc, form }, { note }) {
    const features = training.columns.filter(({ role }) => role === 'feature')
    if (features.length === 0) return {}
    // A reader of only a row or two would leave every correlation undefined.
    const replicates = (training.replicates ?? [])
      .filter((own) =>
        own.some(({ values }) => values.filter(Number.isFinite).length >= LEAST_ROWS),
      )
      .map(byName)
    if (replicates.length === 0) throw new InputError(unreplicated)
    const columns = training.columns.filter(({ name, role, values, levels }) => {
      const others = replicates.flatMap((replicate) => replicate.get(name)?.values ?? [])
      if (role === 'covariate' || levels || others.length === 0) return true
      return intraclassCorrelation([values, ...others], form) >= minIcc
    })
    const dropped = training.columns.length - columns.length
    note(
      `${features.length - dropped} of ${features.length} features were robust (ICC ≥ ${minIcc}).`,
    )
    return { training: { ...training, columns, replicates: undefined } }
  },
})
