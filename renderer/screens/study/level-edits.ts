import type { Study } from '../../../main/contract/study'

export type Levels = Study['analysis']['levels'][number]

const isSame = (a: unknown, b: unknown): boolean =>
  String(a).toLowerCase() === String(b).toLowerCase()

export function levelsIn({ analysis }: Study, variable: string): Levels | undefined {
  return analysis.levels.find((level) => isSame(level.variable, variable))
}

/** The study with one variable's levels replaced, or with `undefined`, removed. */
export function withLevels(study: Study, variable: string, levels: Levels | undefined): Study {
  const others = study.analysis.levels.filter((level) => !isSame(level.variable, variable))
  return {
    ...study,
    analysis: { ...study.analysis, levels: levels ? [...others, levels] : others },
  }
}

/** The level that a value belongs to, or null if it counts as missing. */
export function levelOf({ merge, missing }: Levels, value: string): string | null {
  if (missing.some((own) => isSame(own, value))) return null
  const merged = merge.find(({ name, values }) =>
    [name, ...values].some((own) => isSame(own, value)),
  )
  return merged ? String(merged.name) : value
}

/**
 * Moves one of the variable's `values` into a level. If this removes the reference level, the new
 * level becomes the reference.
 */
export function moved(
  levels: Levels,
  values: readonly string[],
  value: string,
  level: string | null,
): Levels {
  const others = (list: Levels['missing']): Levels['missing'] =>
    list.filter((own) => !isSame(own, value))
  const merge = levels.merge.map((own) => ({ ...own, values: others(own.values) }))
  const missing = others(levels.missing)
  if (level === null) missing.push(value)
  else if (level !== value) {
    const merged = merge.find(({ name }) => isSame(name, level))
    if (merged) merged.values.push(value)
    else merge.push({ name: level, values: [value] })
  }
  const changed = { ...levels, merge: merge.filter((own) => own.values.length > 0), missing }
  const isLeft =
    levels.reference === undefined ||
    values.some((own) => isSame(levelOf(changed, own), levels.reference))
  return isLeft ? changed : { ...changed, reference: level ?? undefined }
}
