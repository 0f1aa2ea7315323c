import type { JobInput } from '../../contract/jobs'
import type { PredictedCase, PredictionTable } from '../../contract/model'
import { withoutPaths } from '../../rules/without-paths'
import { csvText, writeTable } from '../../formats/table'

type Cell = PredictionTable['rows'][number][number]
type Column = readonly [name: string, cellOf: (own: PredictedCase) => Cell | undefined]

const signed = (share: number): string => `${share > 0 ? '+' : ''}${share.toFixed(2)}`

const detailColumns: readonly Column[] = [
  [
    'drivers',
    ({ drivers }) => drivers.map(({ name, share }) => `${name} ${signed(share)}`).join('; '),
  ],
  ['outside_training_range', ({ outside }) => outside.join('; ')],
  ['missing_inputs', ({ missing, failure }) => (failure ? null : missing)],
  ['error', ({ failure }) => failure && withoutPaths(failure)],
]

interface Layout {
  readonly idName: string
  readonly classes: readonly string[]
  readonly details: boolean
  /** The days, among `curveDays`, that get a column. */
  readonly horizonsDays: readonly number[]
  readonly curveDays: readonly number[]
}

export function predictionTable(cases: readonly PredictedCase[], layout: Layout): PredictionTable {
  const { idName, classes, details, horizonsDays, curveDays } = layout
  const columns: Column[] = [
    [idName, ({ id }) => id],
    classes.length > 0
      ? ['prediction', ({ prediction }) => prediction]
      : ['risk', ({ risk }) => risk],
    ...classes.map((name, k): Column => [`probability_${name}`, (own) => own.probabilities.at(k)]),
    ...horizonsDays.map((day): Column => [
      `survival_${day}_days`,
      (own) => own.survival.at(curveDays.indexOf(day)),
    ]),
    ...(details ? detailColumns : []),
  ]
  return {
    header: columns.map(([name]) => name),
    rows: cases.map((own) => columns.map(([, cellOf]) => cellOf(own) ?? null)),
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
