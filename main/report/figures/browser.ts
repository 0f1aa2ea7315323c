import { principalAxes } from '../../engine/learning/principal-axes'
import { addScaled, dot, unitVector } from '../../engine/learning/vectors'
import { correlation, mean, sum } from '../../engine/statistics/descriptive'
import { extent } from './charts/axes'
import { divergingBar, matrixChart } from './charts/matrix'
import {
  groupLegend,
  type Marked,
  scatterChart,
  stripChart,
  stripKey,
  thinningNote,
} from './charts/points'
import type { Canvas, Figure } from './figure'
import { figure, fullWidth, type Panel, stack } from './panel'
import { counted, fixed, percent } from './text'

/** The samples whose features are browsed. `outcomeGroups` gives those of a run. */
export interface Browsed {
  readonly groups: readonly string[]
  readonly samples: readonly Marked[]
}

/** In the order of the samples. NaN is missing. */
export interface BrowsedFeature {
  readonly name: string
  readonly values: Float64Array
}

const section = 'features'
/**
 * Higher than the report's limit, because in the window a user can click a mark to open its
 * patient.
 */
const maxMarks = 2000
const width = 480
const maxCorrelated = 40
/**
 * The cost of the eigenvalue problem grows with the cube of this, and the user waits for it in the
 * window.
 */
const largestSide = 300

export function distributionFigure(
  { groups, samples }: Browsed,
  { name, values }: BrowsedFeature,
): Figure {
  const data = samples.map((sample, n) => ({ ...sample, value: values[n] }))
  const missing = values.filter(Number.isNaN).length
  const caption = `Boxes are medians and quartiles.${missing > 0 ? ` Missing for ${counted(missing, 'sample')}.` : ''}${thinningNote(samples.length, maxMarks)}`
  const y = { label: name, domain: extent([...values]) }
  return figure(
    { id: 'distribution', title: `Distribution of ${name}`, caption, section },
    (canvas) =>
      stack(
        canvas,
        stripChart(canvas, { y, groups, width, title: 'Outcome' }, data, maxMarks),
        ...stripKey(canvas, groups, width, width),
      ),
  )
}

function scatter(
  canvas: Canvas,
  { groups, samples }: Browsed,
  x: BrowsedFeature,
  y: BrowsedFeature,
): Panel {
  const data = samples.map((sample, n) => ({ ...sample, x: x.values[n], y: y.values[n] }))
  return stack(
    canvas,
    scatterChart(canvas, [x.name, y.name], data, width, maxMarks),
    groupLegend(canvas, groups, width),
  )
}

/**
 * Pearson's correlation over the samples that have both values. NaN if either feature is constant.
 */
export function pairedCorrelation(a: Float64Array, b: Float64Array): number {
  const both = (_: number, n: number): boolean => Number.isFinite(a[n] + b[n])
  const [x, y] = [a.filter(both), b.filter(both)]
  return [x, y].some((own) => own.every((value) => value === own[0])) ? NaN : correlation(x, y)
}

export function scatterFigure(browsed: Browsed, x: BrowsedFeature, y: BrowsedFeature): Figure {
  const r = pairedCorrelation(x.values, y.values)
  const caption = Number.isNaN(r)
    ? 'One is constant or missing, so they have no correlation.'
    : `Pearson's r is ${fixed(r)}.${thinningNote(browsed.samples.length, maxMarks)}`
  return figure(
    { id: 'scatter', title: `${y.name} against ${x.name}`, caption, section },
    (canvas) => scatter(canvas, browsed, x, y),
  )
}

export function correlationChart(
  canvas: Canvas,
  names: readonly string[],
  r: (row: number, column: number) => number,
): Panel {
  const cells = names
    .flatMap((first, row) =>
      names.map((second, column) => {
        const strength = r(row, column)
        return {
          row,
          column,
          strength,
          text: fixed(strength),
          tip: `${first}, ${second}: ${fixed(strength)}`,
        }
      }),
    )
    .filter(({ strength }) => Number.isFinite(strength))
  const short = names.every(({ length }) => length < 8)
  const matrix = {
    rows: names,
    columns: names,
    cells,
    width: short ? Math.min(fullWidth, 50 + 34 * names.length) : fullWidth,
  }
  return stack(
    canvas,
    matrixChart(canvas, matrix),
    divergingBar(canvas, "Pearson's r", ['−1', '1']),
  )
}

export function correlationFigure(all: readonly BrowsedFeature[]): Figure {
  const features = all.slice(0, maxCorrelated)
  const first =
    all.length > features.length ? ` The first ${features.length} of ${all.length} features.` : ''
  return figure(
    {
      id: 'correlation',
      title: 'Correlation between features',
      caption: `Over the samples that have both values.${first}`,
      section,
    },
    (canvas) =>
      correlationChart(
        canvas,
        features.map(({ name }) => name),
        (a, b) => pairedCorrelation(features[a].values, features[b].values),
      ),
  )
}

/** The scores on the first two principal components of the standardised features. */
export function leadingComponents(
  features: readonly BrowsedFeature[],
  sampleCount: number,
): BrowsedFeature[] {
  const columns = features.map(({ values }) => {
    const present = values.filter(Number.isFinite)
    if (present.every((value) => value === present[0])) return new Float64Array(sampleCount)
    const centre = mean(present)
    const filled = values.map((value) => (Number.isFinite(value) ? value : centre))
    return unitVector(filled).map((value) => value * Math.sqrt(sampleCount))
  })
  const total = sum(columns.map((column) => dot(column, column)))
  const axes = total > 0 ? principalAxes(columns, sampleCount) : []
  return [0, 1].map((n) => {
    const values = new Float64Array(sampleCount)
    axes.at(n)?.loadings.forEach((loading, j) => addScaled(values, loading, columns[j]))
    return {
      name: `Component ${n + 1} (${percent((axes.at(n)?.squares ?? 0) / (total || 1))} of variance)`,
      values,
    }
  })
}

export function componentsFigure(browsed: Browsed, all: readonly BrowsedFeature[]): Figure {
  const count = browsed.samples.length
  const every = count > largestSide ? Math.ceil(all.length / largestSide) : 1
  const features = all.filter((_, n) => n % every === 0)
  const taken = every > 1 ? `, one in ${every} of the ${all.length}` : ''
  const caption = `Of ${counted(features.length, 'standardised feature')}${taken}, with missing values set to the mean. The outcome plays no part.${thinningNote(count, maxMarks)}`
  return figure({ id: 'components', title: 'Principal components', caption, section }, (canvas) => {
    const [x, y] = leadingComponents(features, count)
    return scatter(canvas, browsed, x, y)
  })
}
