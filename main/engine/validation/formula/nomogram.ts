import type { Column } from '../../learning/dataset'
import { quantileOfSorted, sum } from '../../statistics/descriptive'
import type { Equation, Formula, Term } from './formula'

export interface NomogramAxis {
  readonly name: string
  /** If true, the two marks are the ends of a ruler. Otherwise there is a mark for each value. */
  readonly isContinuous: boolean
  readonly marks: readonly { readonly value: number | string; readonly points: number }[]
}

/** An equation as rulers, laid out as R's rms does: each starts at 0 points, and the longest reaches 100. */
export interface Nomogram {
  readonly site: string | null
  readonly axes: readonly NomogramAxis[]
  /** score = scoreAtZero + total points / pointsPerScore. */
  readonly scoreAtZero: number
  readonly pointsPerScore: number
}

export interface WrittenModel extends Formula {
  /** One for each equation that has a term. Several classes have none, since they have no single score. */
  readonly nomograms: readonly Nomogram[]
}

/** A numeric variable with at most this many values gets a mark for each value. */
const mostDiscrete = 5

/** The 1st and 99th percentiles, widened to round numbers. One outlier would otherwise set the scale of points. */
function rulerEnds(sorted: Float64Array): number[] {
  const inner = [0.01, 0.99].map((p) => quantileOfSorted(sorted, p))
  const [low, high] = inner[0] < inner[1] ? inner : [sorted[0], sorted[sorted.length - 1]]
  const step = 10 ** Math.floor(Math.log10((high - low) / 4))
  return [Math.floor(low / step), Math.ceil(high / step)].map(
    (n) => Number((n * step).toPrecision(12)) + 0,
  )
}

/** An axis whose `points` are still on the scale of the score. */
function effectsOf(term: Term, values: Float64Array): NomogramAxis {
  const { name } = term
  if ('levels' in term) {
    const missing = values.includes(NaN) ? [{ name: 'missing', adds: term.missing }] : []
    const marks = [...term.levels, ...missing].map((level) => ({
      value: level.name,
      points: level.adds,
    }))
    return { name, isContinuous: false, marks }
  }
  const sorted = values.filter(Number.isFinite).sort()
  const distinct = [...new Set(sorted)]
  const isContinuous = distinct.length > mostDiscrete
  const marks = (isContinuous ? rulerEnds(sorted) : distinct).map((value) => ({
    value,
    points: term.coefficient * value,
  }))
  return { name, isContinuous, marks }
}

/** Undefined where no input moves the score. */
export function nomogramOf(
  { site, intercept, terms }: Equation,
  columns: ReadonlyMap<string, Column>,
): Nomogram | undefined {
  const effects = terms.map((term) => {
    const axis = effectsOf(term, columns.get(term.name)?.values ?? Float64Array.of(0))
    const added = axis.marks.map(({ points }) => points)
    return { axis, least: Math.min(...added), span: Math.max(...added) - Math.min(...added) }
  })
  const longest = Math.max(0, ...effects.map(({ span }) => span))
  if (longest === 0) return undefined
  const pointsPerScore = 100 / longest
  const axes = effects
    .filter(({ span }) => span > 0)
    .sort((a, b) => b.span - a.span)
    .map(({ axis, least }) => ({
      ...axis,
      marks: axis.marks.map(({ value, points }) => ({
        value,
        points: (points - least) * pointsPerScore,
      })),
    }))
  return {
    site,
    axes,
    scoreAtZero: intercept + sum(effects.map(({ least }) => least)),
    pointsPerScore,
  }
}
