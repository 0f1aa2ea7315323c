import type { FittedPipeline } from '../learning/fitted'
import type { Transform } from '../learning/transforms'
import type { FinalModel } from '../validation/fitting/final-model'

export type Input = FittedPipeline['inputs'][number]
type Harmonise = Extract<Transform, { kind: 'harmonise' }>

/** The columns that any member reads, each once, with every level that any of them knows. */
export function inputsOf({ members }: FinalModel): Input[] {
  const inputs = new Map<string, Input>()
  for (const input of members.flatMap(({ pipeline }) => pipeline.inputs)) {
    const earlier = inputs.get(input.name)?.levels
    const levels = earlier && [...new Set([...earlier, ...(input.levels ?? [])])]
    inputs.set(input.name, levels ? { ...input, levels } : input)
  }
  return [...inputs.values()]
}

export function combatsOf({ members }: FinalModel): Harmonise[] {
  return members.flatMap(({ pipeline }) =>
    pipeline.transforms.filter((transform) => transform.kind === 'harmonise'),
  )
}

/** The sites that ComBat was fitted to. All members were trained on the same rows. */
export function sitesOf(model: FinalModel): string[] {
  return combatsOf(model).at(0)?.sites ?? []
}

export function mapTransforms(
  model: FinalModel,
  change: (transform: Transform, pipeline: FittedPipeline) => Transform,
): FinalModel {
  const members = model.members.map(({ pipeline, ...member }) => ({
    ...member,
    pipeline: { ...pipeline, transforms: pipeline.transforms.map((own) => change(own, pipeline)) },
  }))
  return { ...model, members }
}

export function withNewSite(model: FinalModel, newSite: Harmonise['newSite']): FinalModel {
  return mapTransforms(model, (own) => (own.kind === 'harmonise' ? { ...own, newSite } : own))
}
