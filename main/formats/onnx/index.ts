import type { FittedPipeline } from '../../engine/learning/fitted'
import { modelKind } from '../../engine/learning/models'
import { cumulativeHazard } from '../../engine/learning/models/hazard'
import { byName } from '../../engine/learning/transforms/kind'
import { type Input, inputsOf, mapTransforms, sitesOf } from '../../engine/model/inputs'
import {
  classesOf,
  type FinalModel,
  type Member,
} from '../../engine/validation/fitting/final-model'
import { Graph, type Value } from './graph'
import { addProbabilities, addScores } from './models'
import { addTransform, type Table, take } from './transforms'
import { addMemberVote, addPercentile, addRowVote } from './votes'

const description =
  'A Gyrus radiomics model, for research only. "inputs" has one column for each entry of the ' +
  'metadata "inputs": NaN where missing, and the index of its level where categorical (after ' +
  'its "merges", if any; -1 for any other value). ' +
  '"site", if asked for, indexes the metadata "sites". "sample", if asked for, numbers from 0 the ' +
  'samples whose rows vote. With the metadata "threshold", the second class is predicted where ' +
  'its probability is above that.'

/** Renumbers each member's category levels to match the graph's single input. */
function withSharedLevels(model: FinalModel, inputs: readonly Input[]): FinalModel {
  const shared = byName(inputs)
  return mapTransforms(model, (transform, pipeline) => {
    if (transform.kind !== 'indicators') return transform
    const own = byName(pipeline.inputs)
    const columns = transform.columns.map(({ name, indicators, known, isKept }) => {
      const renumbered = (code: number | null): number | null =>
        code === null
          ? null
          : (shared.get(name)?.levels?.indexOf(own.get(name)?.levels?.[code] ?? '') ?? code)
      return {
        name,
        indicators: indicators.map((each) => ({ ...each, level: renumbered(each.level) })),
        known: known?.map(renumbered),
        isKept,
      }
    })
    return { ...transform, columns }
  })
}

function scoresOf(graph: Graph, all: Table, pipeline: FittedPipeline): Value {
  const { model, transforms } = pipeline
  const [inputs, features] = [pipeline.inputs, pipeline.features].map((own) =>
    own.map(({ name }) => name),
  )
  if (features.length === 0) {
    const constant = modelKind(model)
      .scores(model, [], 1)
      .map(([score]) => score)
    const rows = graph.apply('Shape', [all.value], { end: 1 })
    const shape = graph.apply('Concat', [rows, graph.integers([1])], { axis: 0 })
    return graph.apply('Expand', [graph.matrix([constant]), shape])
  }
  let table: Table = { value: take(graph, all, inputs), names: inputs }
  for (const transform of transforms) table = addTransform(graph, table, transform)
  return addScores(graph, take(graph, table, features), model)
}

function outputsOf(
  graph: Graph,
  all: Table,
  { pipeline, riskScale }: Member,
  days: readonly number[],
): Map<string, Value> {
  const { outcome, model } = pipeline
  const scores = scoresOf(graph, all, pipeline)
  if (outcome.kind === 'classes') {
    const { classes, learned } = outcome
    const probabilities = addProbabilities(graph, scores, model.link, learned.length)
    const places = classes.map((_, label) => learned.map((own) => Number(own === label)))
    const zeros = classes.map(() => 0)
    return new Map([['probabilities', graph.affine(probabilities, places, zeros)]])
  }
  const outputs = new Map([['risk', addPercentile(graph, scores, riskScale ?? [0])]])
  if (!('baseline' in model) || !model.baseline || days.length === 0) return outputs
  const { grid, hazard } = model.baseline
  const baseline = graph.vector(days.map((day) => -cumulativeHazard(grid, hazard, day)))
  const logSurvival = graph.apply('Mul', [graph.apply('Exp', [scores]), baseline])
  return outputs.set('survival', graph.apply('Exp', [logSurvival]))
}

/**
 * A whole model as ONNX. Its output is `probabilities`, or `risk` and, if every member has
 * proportional hazards, `survival`. If the model contains training rows, the ONNX file does too.
 */
export function modelToOnnx(model: FinalModel, rowsVote: boolean): Uint8Array {
  const graph = new Graph()
  const inputs = inputsOf(model)
  const { members, memberVote, rowVote, horizonsDays: days } = withSharedLevels(model, inputs)
  const all = {
    value: graph.input('inputs', 'double', inputs.length),
    names: inputs.map(({ name }) => name),
  }
  const classes = classesOf(members[0].pipeline)
  const majority = (by: FinalModel['rowVote']): number | null =>
    by === 'majority' && classes.length > 0 ? classes.length : null
  const byMember = members.map((member) => outputsOf(graph, all, member, days))
  const widths = { probabilities: classes.length, risk: 1, survival: days.length }
  for (const [name, width] of Object.entries(widths)) {
    const tables = byMember.flatMap((outputs) => outputs.get(name) ?? [])
    if (tables.length < members.length) continue
    const voters = rowsVote
      ? tables.map((table) => addRowVote(graph, table, majority(rowVote)))
      : tables
    graph.output(name, addMemberVote(graph, voters, majority(memberVote)), width)
  }
  return graph.encode(description, {
    inputs,
    sites: sitesOf(model),
    classes,
    days,
    ...(model.threshold && { threshold: model.threshold.value }),
  })
}
