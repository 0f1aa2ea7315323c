import type { Model } from '../../engine/learning/models'
import { type BlendModel, SOFT_LIMIT } from '../../engine/learning/models/blend'
import { peakScores } from '../../engine/learning/models/gaussian'
import { classPairs, type Link } from '../../engine/learning/models/link'
import { LEAF, type Forest } from '../../engine/learning/models/trees'
import { range } from '../../engine/learning/vectors'
import { sum } from '../../engine/statistics/descriptive'
import type { Graph, Value } from './graph'

/** rows × points × columns: each row's squared difference from each point. */
function squaredDifferences(graph: Graph, x: Value, points: number[][]): Value {
  const differences = graph.apply('Sub', [
    graph.apply('Unsqueeze', [x, graph.integers([1])]),
    graph.matrix(points),
  ])
  return graph.apply('Mul', [differences, differences])
}

/**
 * The operator rounds its sums to float32, an error that a risk scale would magnify. So each weight
 * is split into a multiple of this step, whose sums are exact, and a remainder that is summed apart.
 */
function exactStep({ trees, rate }: Forest): number {
  const largest = trees.map(({ value }) =>
    value.reduce((most, own) => Math.max(most, Math.abs(own)), 0),
  )
  return 2 ** (Math.ceil(Math.log2(Math.abs(rate) * sum(largest) || 1)) - 23)
}

function treeScores(graph: Graph, x: Value, model: Forest): Value {
  const { trees, base, rate } = model
  const step = exactStep(model)
  const nodes = trees.flatMap(({ feature, threshold, right, value }, tree) =>
    feature.map((column, id) => ({
      tree,
      id,
      column,
      threshold: threshold[id],
      right: right[id],
      value,
    })),
  )
  const targets = nodes
    .filter(({ column }) => column === LEAF)
    .flatMap(({ tree, id, value }) =>
      base.flatMap((_, k) => {
        const weight = rate * value[id * base.length + k]
        const coarse = Math.round(weight / step) * step
        return [
          { tree, id, k, weight: coarse },
          { tree, id, k: base.length + k, weight: weight - coarse },
        ]
      }),
    )
  const sums = graph.apply('TreeEnsembleRegressor', [x], {
    n_targets: 2 * base.length,
    nodes_treeids: { ints: nodes.map(({ tree }) => tree) },
    nodes_nodeids: { ints: nodes.map(({ id }) => id) },
    nodes_modes: { strings: nodes.map(({ column }) => (column === LEAF ? 'LEAF' : 'BRANCH_LEQ')) },
    nodes_featureids: { ints: nodes.map(({ column }) => Math.max(column, 0)) },
    nodes_values_as_tensor: { doubles: nodes.map(({ threshold }) => threshold) },
    nodes_truenodeids: { ints: nodes.map(({ column, id }) => (column === LEAF ? 0 : id + 1)) },
    nodes_falsenodeids: { ints: nodes.map(({ right }) => right) },
    target_treeids: { ints: targets.map(({ tree }) => tree) },
    target_nodeids: { ints: targets.map(({ id }) => id) },
    target_ids: { ints: targets.map(({ k }) => k) },
    target_weights_as_tensor: { doubles: targets.map(({ weight }) => weight) },
  })
  const parts = graph.apply('Reshape', [
    graph.cast(sums, 'double'),
    graph.integers([-1, 2, base.length]),
  ])
  return graph.apply('Add', [graph.sum(parts, 1), graph.vector(base)])
}

/** `softenedColumns`. A covariate is left as it is by a unit of 1, no shift and no bend. */
function softened(graph: Graph, x: Value, { softenings }: BlendModel): Value {
  const units = graph.vector(softenings.map((softening) => softening?.[0] ?? 1))
  const shifts = graph.vector(softenings.map((softening) => softening?.[1] ?? 0))
  const bends = graph.vector(softenings.map((softening) => (softening ? 1 / SOFT_LIMIT ** 2 : 0)))
  const scores = graph.apply('Sub', [graph.apply('Div', [x, units]), shifts])
  const squares = graph.apply('Mul', [graph.apply('Mul', [scores, scores]), bends])
  return graph.apply('Div', [
    scores,
    graph.apply('Sqrt', [graph.apply('Add', [squares, graph.scalar(1)])]),
  ])
}

export function addScores(graph: Graph, x: Value, model: Model): Value {
  switch (model.kind) {
    case 'linear':
      return graph.affine(x, model.weights, model.intercepts)
    case 'trees':
      return treeScores(graph, x, model)
    case 'blend': {
      const read = softened(graph, x, model)
      const linear = graph.affine(
        read,
        model.weights,
        model.base.map(() => 0),
      )
      return graph.apply('Add', [linear, treeScores(graph, read, model)])
    }
    case 'gaussian': {
      const twice = graph.matrix(model.variances.map((row) => row.map((variance) => 2 * variance)))
      const terms = graph.apply('Div', [squaredDifferences(graph, x, model.means), twice])
      return graph.apply('Sub', [graph.vector(peakScores(model)), graph.sum(terms, 2)])
    }
    case 'kernel': {
      const distances = graph.sum(squaredDifferences(graph, x, model.rows), 2)
      const similarities = graph.apply('Exp', [
        graph.apply('Mul', [distances, graph.scalar(-model.gamma)]),
      ])
      return graph.affine(similarities, model.weights, model.intercepts)
    }
    case 'neighbours': {
      const distances = graph.cast(graph.sum(squaredDifferences(graph, x, model.rows), 2), 'float')
      const nearest = graph.apply(
        'TopK',
        [distances, graph.integers([model.count])],
        { largest: 0 },
        2,
      )
      const ballots = model.labels.map((label, i) =>
        range(model.classCount).map((k) => (k === label ? model.votes[i] : 0)),
      )
      const votes = graph.sum(graph.apply('Gather', [graph.matrix(ballots), nearest]), 1)
      return graph.apply('Div', [votes, graph.sum(votes, 1, true)])
    }
    case 'network': {
      const { hidden, output } = model
      const units = graph.apply('Tanh', [graph.affine(x, hidden.weights, hidden.intercepts)])
      return graph.affine(units, output.weights, output.intercepts)
    }
  }
}

export function addProbabilities(
  graph: Graph,
  scores: Value,
  link: Link,
  classCount: number,
): Value {
  if (link === 'probability') return scores
  if (link === 'softmax') return graph.apply('Softmax', [scores])
  const pairs = classPairs(classCount)
  const both = graph.apply('Concat', [graph.apply('Neg', [scores]), scores], { axis: 1 })
  const owners = [...pairs.map(([first]) => first), ...pairs.map(([, second]) => second)]
  const byOwner = range(owners.length).sort((a, b) => owners[a] - owners[b])
  const shape = graph.integers([-1, classCount, classCount - 1])
  const logOdds = graph.apply('Reshape', [graph.columns(both, byOwner), shape])
  const worst = graph.apply('ReduceMin', [logOdds], { axes: { ints: [2] }, keepdims: 0 })
  return graph.apply('Softmax', [graph.apply('Min', [worst, graph.scalar(0)])])
}
