import * as z from 'zod'
import { blend, blendSchema } from './blend'
import { gaussian, gaussianSchema } from './gaussian'
import type { ModelKind } from './kind'
import { linear, linearSchema } from './linear'
import { network, networkSchema } from './network'
import { kernel, kernelSchema, neighbours, neighboursSchema } from './stored-rows'
import { trees, treesSchema } from './trees'

/** The stored form of a fitted learner. Model files contain these schemas, so only add to them. */
export const modelSchema = z.discriminatedUnion('kind', [
  linearSchema,
  treesSchema,
  gaussianSchema,
  kernelSchema,
  neighboursSchema,
  networkSchema,
  blendSchema,
])
export type Model = z.infer<typeof modelSchema>

const kinds = { linear, trees, gaussian, kernel, neighbours, network, blend }

export function modelKind({ kind }: Model): ModelKind<Model> {
  return kinds[kind]
}
