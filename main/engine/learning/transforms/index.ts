import * as z from 'zod'
import { fill, fillSchema } from './fill'
import { harmonise, harmoniseSchema } from './harmonise'
import { indicators, indicatorsSchema } from './indicators'
import type { TransformKind } from './kind'
import { project, projectSchema } from './project'
import { rescale, rescaleSchema } from './rescale'

/** The stored form of a fitted step. Model files contain these schemas, so only add to them. */
export const transformSchema = z.discriminatedUnion('kind', [
  indicatorsSchema,
  fillSchema,
  harmoniseSchema,
  rescaleSchema,
  projectSchema,
])
export type Transform = z.infer<typeof transformSchema>

const kinds = { indicators, fill, harmonise, rescale, project }

export function transformKind({ kind }: Transform): TransformKind<Transform> {
  return kinds[kind]
}
