import { titleOf } from '../../components/schema-form/schema'

function leavesOf(value: unknown, path: string): [string, string][] {
  const isList = Array.isArray(value)
  if (value === undefined) return []
  if (typeof value !== 'object' || value === null)
    return [[path, typeof value === 'string' ? value : JSON.stringify(value)]]
  if (isList && value.every((item) => typeof item !== 'object'))
    return value.length > 0 ? [[path, value.join(', ')]] : []
  return Object.entries(value).flatMap(([key, item]) =>
    leavesOf(
      item,
      isList ? `${path} ${Number(key) + 1}` : `${path && `${path} › `}${titleOf(key)}`,
    ),
  )
}

/** The settings on which two studies differ: each with its place and its two values. */
export function differences(
  first: object,
  second: object,
): [string, string | null, string | null][] {
  const [a, b] = [new Map(leavesOf(first, '')), new Map(leavesOf(second, ''))]
  return [...new Set([...a.keys(), ...b.keys()])]
    .filter((path) => a.get(path) !== b.get(path))
    .map((path) => [path, a.get(path) ?? null, b.get(path) ?? null])
}
