import type { FittedPipeline } from '../../engine/learning/fitted'
import { modelKind } from '../../engine/learning/models'
import { cumulativeHazard } from '../../engine/learning/models/hazard'
import { range } from '../../engine/learning/vectors'
import { Graph, type Value } from './graph'
import { addProbabilities, addScores } from './models'
import { addTransform, type Table, take } from './transforms'

const description =
  'A Gyrus radiomics model, for research only. "inputs" has one column for each entry of the ' +
  'metadata "inputs": NaN where missing, and the index of its level where categorical. ' +
  '"site", if asked for, indexes the metadata "sites".'

function scoresOf(graph: Graph, { inputs, transforms, features, model }: FittedPipeline): Value {
  const value = graph.input('inputs', 'double', inputs.length)
  if (features.length === 0) {
    const constant = modelKind(model)
      .scores(model, [], 1)
      .map(([score]) => score)
    const shape = graph.apply(
      'Concat',
      [graph.apply('Shape', [value], { end: 1 }), graph.integers([1])],
      { axis: 0 },
    )
    return graph.apply('Expand', [graph.matrix([constant]), shape])
  }
  let table: Table = { value, names: inputs.map(({ name }) => name) }
  for (const transform of transforms) table = addTransform(graph, table, transform)
  return addScores(
    graph,
    take(
      graph,
      table,
      features.map(({ name }) => name),
    ),
    model,
  )
}

/**
 * The whole pipeline as an ONNX model, with the output `probabilities`, or `risk` and, for a Cox
 * model, `survival`. Where `holdsTrainingRows`, so does the result.
 */
export function pipelineToOnnx(fitted: FittedPipeline): Uint8Array {
  const { outcome, model } = fitted
  const graph = new Graph()
  const scores = scoresOf(graph, fitted)
  const metadata: Record<string, unknown> = { inputs: fitted.inputs }
  for (const transform of fitted.transforms)
    if (transform.kind === 'harmonise') metadata.sites = transform.sites

  if (outcome.kind === 'classes') {
    const { classes, learned } = outcome
    const probabilities = addProbabilities(graph, scores, model.link, learned.length)
    const places = classes.map((_, label) => learned.map((own) => Number(own === label)))
    graph.output(
      'probabilities',
      graph.affine(
        probabilities,
        places,
        classes.map(() => 0),
      ),
      classes.length,
    )
    metadata.classes = classes
  } else graph.output('risk', scores, 1)

  if (model.kind === 'linear' && model.baseline) {
    const { grid, hazard } = model.baseline
    const days = range(grid.intervals).map((interval) => (interval + 1) * grid.stepDays)
    const baseline = graph.vector(days.map((day) => -cumulativeHazard(grid, hazard, day)))
    const logSurvival = graph.apply('Mul', [graph.apply('Exp', [scores]), baseline])
    graph.output('survival', graph.apply('Exp', [logSurvival]), days.length)
    metadata.days = days
  }
  return graph.encode(description, metadata)
}
