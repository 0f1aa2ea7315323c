import type { Transform } from '../../engine/learning/transforms'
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

/** Each column's own entry in a transform, where it has one. */
function entriesOf<Entry extends { name: string }>(
  { names }: Table,
  entries: readonly Entry[],
): (Entry | undefined)[] {
  const named = byName(entries)
  return names.map((name) => named.get(name))
}

function indicators(graph: Graph, table: Table, { columns }: Of<'indicators'>): Table {
  const encoded = byName(columns)
  const plain = table.names.filter((name) => !encoded.has(name))
  const made = columns.flatMap(({ name: source, indicators }) =>
    indicators.map((each) => ({ ...each, source })),
  )
  const codes = take(
    graph,
    table,
    made.map(({ source }) => source),
  )
  const matches = graph.apply('Equal', [codes, graph.vector(made.map(({ level }) => level))])
  return join(graph, table, plain, {
    value: graph.cast(matches, 'double'),
    names: made.map(({ name }) => name),
  })
}

function join(graph: Graph, table: Table, kept: readonly string[], added: Table): Table {
  if (kept.length === 0) return added
  const value = graph.apply('Concat', [take(graph, table, kept), added.value], { axis: 1 })
  return { value, names: [...kept, ...added.names] }
}

function fill(graph: Graph, table: Table, { columns }: Of<'fill'>): Table {
  const fills = graph.vector(entriesOf(table, columns).map((entry) => entry?.value ?? NaN))
  const isFinite = graph.apply('Less', [graph.apply('Abs', [table.value]), graph.scalar(Infinity)])
  return { ...table, value: graph.apply('Where', [isFinite, table.value, fills]) }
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
