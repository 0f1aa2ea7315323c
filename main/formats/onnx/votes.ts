import { range } from '../../engine/learning/vectors'
import { tieBreak } from '../../engine/validation/fitting/final-model'
import { percentileOf } from '../../engine/validation/fitting/risk-scale'
import type { Graph, Value } from './graph'

/** `percentileOf`: a ramp between each two distinct knots, and a hyperbola beyond either end. */
export function addPercentile(graph: Graph, risk: Value, knots: number[]): Value {
  const distinct = [...new Set(knots)]
  const levels = distinct.map((knot) => percentileOf(knots, knot))
  const [least, most] = [distinct[0], distinct[distinct.length - 1]]
  const atLeastZero = (value: Value): Value => graph.apply('Max', [value, graph.scalar(0)])
  /** Rises from 0 towards `room` as `excess` grows from 0. */
  const tail = (excess: Value, room: number): Value => {
    const ratio = graph.apply('Div', [atLeastZero(excess), graph.scalar(most - least || 1)])
    const share = graph.apply('Div', [ratio, graph.apply('Add', [ratio, graph.scalar(1)])])
    return graph.apply('Mul', [share, graph.scalar(room)])
  }
  const below = tail(graph.apply('Sub', [graph.scalar(least), risk]), levels[0])
  const above = tail(graph.apply('Sub', [risk, graph.scalar(most)]), 1 - levels[levels.length - 1])
  const tails = graph.apply('Sub', [above, below])
  if (distinct.length === 1) return graph.apply('Add', [tails, graph.scalar(levels[0])])

  const steps = (values: number[]): number[] => values.slice(1).map((value, n) => value - values[n])
  const along = graph.apply('Div', [
    graph.apply('Sub', [risk, graph.vector(distinct.slice(0, -1))]),
    graph.vector(steps(distinct)),
  ])
  const ramps = graph.apply('Min', [atLeastZero(along), graph.scalar(1)])
  return graph.apply('Add', [tails, graph.affine(ramps, [steps(levels)], [levels[0]])])
}

/** 1 for each row's most probable class, or the first of several, and 0 for the others. */
function ballotOf(graph: Graph, table: Value, classCount: number): Value {
  const top = graph.apply('ReduceMax', [table], { axes: { ints: [1] }, keepdims: 1 })
  const isTop = graph.cast(graph.apply('Equal', [table, top]), 'float')
  const winner = graph.apply('ArgMax', [isTop], { axis: 1, keepdims: 1 })
  return graph.cast(graph.apply('Equal', [winner, graph.integers(range(classCount))]), 'double')
}

function majorityOf(graph: Graph, ballots: Value, means: Value): Value {
  return graph.apply('Add', [
    graph.apply('Mul', [ballots, graph.scalar(1 - tieBreak)]),
    graph.apply('Mul', [means, graph.scalar(tieBreak)]),
  ])
}

/** `majority` is the number of classes where each voter has one vote, and null for the mean. */
export function addMemberVote(
  graph: Graph,
  tables: readonly Value[],
  majority: number | null,
): Value {
  if (tables.length === 1) return tables[0]
  const meanOf = (some: readonly Value[]): Value => {
    const total = some.reduce((sum, table) => graph.apply('Add', [sum, table]))
    return graph.apply('Div', [total, graph.scalar(some.length)])
  }
  if (majority === null) return meanOf(tables)
  const ballots = tables.map((table) => ballotOf(graph, table, majority))
  return majorityOf(graph, meanOf(ballots), meanOf(tables))
}

/** Gives each row the vote of its sample, which the input "sample" numbers from 0. */
export function addRowVote(graph: Graph, table: Value, majority: number | null): Value {
  const sample = graph.input('sample', 'int64')
  const places = graph.apply('Unsqueeze', [sample, graph.integers([1])])
  const zeros = graph.apply('Mul', [table, graph.scalar(0)])
  const totalOf = (values: Value): Value => {
    const totals = graph.apply('ScatterND', [zeros, places, values], { reduction: 'add' })
    return graph.apply('Gather', [totals, sample])
  }
  const counts = totalOf(graph.apply('Add', [zeros, graph.scalar(1)]))
  const meanOf = (values: Value): Value => graph.apply('Div', [totalOf(values), counts])
  if (majority === null) return meanOf(table)
  const voted = majorityOf(graph, meanOf(ballotOf(graph, table, majority)), meanOf(table))
  return graph.apply('Where', [graph.apply('Less', [counts, graph.scalar(2)]), table, voted])
}
