import * as z from 'zod'

/** What a call does with a path that the user chose. */
type PathUse =
  | { readonly use: 'read' }
  | { readonly use: 'file' }
  | { readonly use: 'folder'; readonly names: readonly string[] }

export type TaggedPath = PathUse & { readonly path: string }

const uses = z.registry<PathUse>()

function tagged(use: PathUse): z.ZodString {
  return z.string().min(1).register(uses, use)
}

/**
 * Every path in a call's schema has one of these three tags. The services use them to refuse to
 * overwrite an input or a workspace file. The desktop shell uses them to refuse paths that the user
 * did not choose.
 */
export const pathToRead = tagged({ use: 'read' })
export const fileToWrite = tagged({ use: 'file' })

/** `names` are the files that will be written in the folder, if they are known in advance. */
export function folderToWrite(...names: readonly string[]): z.ZodString {
  return tagged({ use: 'folder', names })
}

/** The paths in a call's input, at any depth. The input need not be valid. */
export function pathsIn(schema: z.core.$ZodType, value: unknown): TaggedPath[] {
  const use = uses.get(schema)
  if (use) return typeof value === 'string' ? [{ ...use, path: value }] : []
  const { def } = (schema as z.core.$ZodTypes)._zod
  if ('innerType' in def) return pathsIn(def.innerType, value)
  if (def.type === 'pipe') return pathsIn(def.in, value)
  if (def.type === 'union') {
    const found = def.options.flatMap((option) => pathsIn(option, value))
    return [...new Map(found.map((own) => [`${own.use} ${own.path}`, own])).values()]
  }
  if (typeof value !== 'object' || value === null) return []
  if (def.type === 'array' || def.type === 'record') {
    const item = def.type === 'array' ? def.element : def.valueType
    return Object.values(value).flatMap((own) => pathsIn(item, own))
  }
  if (def.type !== 'object') return []
  const fields = value as Record<string, unknown>
  return Object.entries(def.shape).flatMap(([key, field]) => pathsIn(field, fields[key]))
}
