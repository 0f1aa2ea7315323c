import type { Transform } from '../../engine/learning/transforms'
import type { Encoding } from '../../engine/learning/transforms/indicators'
import { byName } from '../../engine/learning/transforms/kind'
import type { Graph, Value } from './graph'

/** A rows × columns tensor, with its columns' names. */
export interface Table {
  readonly value: Value
  readonly names: readonly string[]
}

type Of<Kind extends Transform['kind']> = Extract<Transform, { kind: Kind }>

export function take(graph: Graph, { value, names }: Table, wanted: readonly string[]): Value {
  const places = new Map(names.map((name, place) => [name, place]))
  return graph.columns(
    value,
    wanted.flatMap((name) => places.get(name) ?? []),
  )
}

/** The transform's entry for each column, if any. */
function entriesOf<Entry extends { name: string }>(
  { names }: Table,
  entries: readonly Entry[],
): (Entry | undefined)[] {
  const named = byName(entries)
  return names.map((name) => named.get(name))
}

function isFinite(graph: Graph, value: Value): Value {
  return graph.apply('Less', [graph.apply('Abs', [value]), graph.scalar(Infinity)])
}

/**
 * One column's indicator variables. A missing value gets a code that no level has, and is then
 * matched like any other code.
 */
function indicatorsOf(graph: Graph, table: Table, { name, indicators, known }: Encoding): Value {
  const missing = Number.MAX_VALUE
  const values = take(graph, table, [name])
  const codes = graph.apply('Where', [isFinite(graph, values), values, graph.scalar(missing)])
  const matches = (wanted: readonly (number | null)[]): Value =>
    graph.cast(
      graph.apply('Equal', [codes, graph.vector(wanted.map((code) => code ?? missing))]),
      'double',
    )
  const own = matches(indicators.map(({ level }) => level))
  if (!known) return own
  const isKnown = graph.cast(graph.sum(matches(known), 1, true), 'bool')
  return graph.apply('Where', [
    isKnown,
    own,
    graph.vector(indicators.map(({ share = 0 }) => share)),
  ])
}

function indicators(graph: Graph, table: Table, { columns }: Of<'indicators'>): Table {
  const replaced = byName(columns.filter(({ isKept }) => !isKept))
  const plain = table.names.filter((name) => !replaced.has(name))
  const made = columns.map((encoding) => indicatorsOf(graph, table, encoding))
  return join(graph, table, plain, {
    value: graph.apply('Concat', made, { axis: 1 }),
    names: columns.flatMap((encoding) => encoding.indicators.map(({ name }) => name)),
  })
}

function join(graph: Graph, table: Table, kept: readonly string[], added: Table): Table {
  if (kept.length === 0) return added
  const value = graph.apply('Concat', [take(graph, table, kept), added.value], { axis: 1 })
  return { value, names: [...kept, ...added.names] }
}

function fill(graph: Graph, table: Table, { columns }: Of<'fill'>): Table {
  const fills = graph.vector(entriesOf(table, columns).map((entry) => entry?.value ?? NaN))
  return {
    ...table,
    value: graph.apply('Where', [isFinite(graph, table.value), table.value, fills]),
  }
}

function rescale(graph: Graph, table: Table, { columns }: Of<'rescale'>): Table {
  const scales = entriesOf(table, columns)
  const centred = graph.apply('Sub', [
    table.value,
    graph.vector(scales.map((scale) => scale?.centre ?? 0)),
  ])
  return {
    ...table,
    value: graph.apply('Div', [centred, graph.vector(scales.map((scale) => scale?.unit ?? 1))]),
  }
}

function project(graph: Graph, table: Table, { sources, columns }: Of<'project'>): Table {
  const replaced = new Set(sources)
  const value = graph.affine(
    take(graph, table, sources),
    columns.map(({ loadings }) => loadings),
    columns.map(({ offset }) => offset),
  )
  const kept = table.names.filter((name) => !replaced.has(name))
  return join(graph, table, kept, { value, names: columns.map(({ name }) => name) })
}

function harmonise(graph: Graph, table: Table, transform: Of<'harmonise'>): Table {
  const { covariates, sites, newSite } = transform
  const effects = entriesOf(table, transform.columns)
  const intercepts = effects.map((effect) => effect?.intercept ?? 0)
  const slopes = effects.map((effect) => effect?.slopes ?? covariates.map(() => 0))
  const expected =
    covariates.length > 0
      ? graph.affine(take(graph, table, covariates), slopes, intercepts)
      : graph.vector(intercepts)
  const site = graph.input('site', 'int64')
  const ofSite = (key: 'shifts' | 'stretches', neutral: number): Value => {
    const rows = Array.from({ length: sites.length + Number(newSite === 'leave') }, (_, place) =>
      effects.map((effect) => effect?.[key][place] ?? neutral),
    )
    return graph.apply('Gather', [graph.matrix(rows), site])
  }
  const residual = graph.apply('Sub', [
    graph.apply('Sub', [table.value, expected]),
    ofSite('shifts', 0),
  ])
  return {
    ...table,
    value: graph.apply('Add', [expected, graph.apply('Div', [residual, ofSite('stretches', 1)])]),
  }
}

export function addTransform(graph: Graph, table: Table, transform: Transform): Table {
  switch (transform.kind) {
    case 'indicators':
      return indicators(graph, table, transform)
    case 'fill':
      return fill(graph, table, transform)
    case 'harmonise':
      return harmonise(graph, table, transform)
    case 'rescale':
      return rescale(graph, table, transform)
    case 'project':
      return project(graph, table, transform)
  }
}
