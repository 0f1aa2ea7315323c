import { InputError } from '../input-error'
import { comparisonName } from './comparisons'
import type { Quantity } from './measurement'
import { type Part, partsOf, type Protocol } from './protocol'

export interface MeasuredColumn {
  readonly name: string
  readonly part: Part
  /** A region's name, or a comparison's. */
  readonly region: string
  /** The one or two regions that it is computed from. */
  readonly sources: readonly string[]
  readonly quantity: Quantity
}

export function partColumns(part: Part): MeasuredColumn[] {
  const { kind, choice, sequence, features, reported } = part
  const quantities = kind.quantities(choice, features)
  const places = [
    ...reported.map((region) => ({ region, sources: [region] })),
    ...choice.comparisons.map((pair) => ({
      region: comparisonName(pair),
      sources: [pair.of, pair.with],
    })),
  ]
  return places.flatMap(({ region, sources }) =>
    quantities.map((quantity) => {
      const fields: Record<string, string | undefined> = {
        name: choice.name,
        sequence,
        region,
        feature: quantity.name,
      }
      // If a field is empty, its separator is dropped too.
      const spelt = choice.columns.replace(
        /\{(name|sequence|region|feature)\}([-_]?)/g,
        (_, field: string, separator: string) => (fields[field] ? fields[field] + separator : ''),
      )
      const name = choice.rename.reduce((text, [from, to]) => text.split(from).join(to), spelt)
      return { name, part, region, sources, quantity }
    }),
  )
}

/** The columns of what is measured on an exam. They depend on the protocol alone. */
export function measuredColumns(protocol: Protocol): MeasuredColumn[] {
  const columns = partsOf(protocol).flatMap(partColumns)
  const seen = new Set<string>()
  for (const { name } of columns) {
    if (seen.has(name)) {
      throw new InputError(
        `Two features would be named "${name}". Give each measurement its own name, and keep {sequence} and {region} in its columns.`,
      )
    }
    seen.add(name)
  }
  return columns
}

/** A column of the dataset: a measured column as it is, or one of its delta lists. */
export interface FeatureColumn extends MeasuredColumn {
  /** Its place among the measured columns. */
  readonly index: number
  readonly delta: { readonly list: number; readonly normalIndex: number } | null
}

export function featureColumnsOf(protocol: Protocol): FeatureColumn[] {
  const columns = measuredColumns(protocol).map((column, index) => ({
    ...column,
    index,
    delta: null,
  }))
  const { deltas } = protocol
  if (!deltas) return columns
  const inRegion = (name: string | undefined): FeatureColumn[] =>
    columns.filter(
      ({ part, region }) =>
        region === name && (deltas.over === 'exams' || part.kind.id === 'frames'),
    )
  const tumour = inRegion(deltas.of)
  const normal = inRegion(deltas.normal ?? deltas.of)
  if (tumour.length === 0 || tumour.some(({ part }, n) => normal.at(n)?.part !== part)) {
    throw new InputError(
      `The deltas need "${deltas.of}" and "${deltas.normal ?? deltas.of}" among the regions of the same measurements.`,
    )
  }
  const replaced = new Set([...tumour, ...normal])
  const lists = [...new Set(deltas.lists)].flatMap((list) =>
    tumour.map((column, n) => ({
      ...column,
      name: `list${list}_${column.name}`,
      delta: { list, normalIndex: normal[n].index },
    })),
  )
  return [...lists, ...columns.filter((column) => !replaced.has(column))]
}
