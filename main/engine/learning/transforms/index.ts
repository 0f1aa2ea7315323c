import * as z from 'zod'
import { fill, fillSchema } from './fill'
import { harmonise, harmoniseSchema } from './harmonise'
import { indicators, indicatorsSchema } from './indicators'
import type { TransformKind } from './kind'
import { project, projectSchema } from './project'
import { rescale, rescaleSchema } from './rescale'

/** What a fitted step leaves behind. Model files hold these shapes, so they may only be added to. */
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
