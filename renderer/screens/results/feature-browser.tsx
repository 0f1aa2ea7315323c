import { type ReactNode, useDeferredValue, useMemo, useState } from 'react'
import type { RunFeatures } from '../../../main/contract/api/studies'
import type { RunDetails } from '../../../main/contract/run'
import type { Recipe } from '../../../main/contract/study'
import {
  type BrowsedFeature,
  componentsFigure,
  correlationFigure,
  distributionFigure,
  scatterFigure,
} from '../../../main/report/figures/browser'
import { featureNamer, matchesSearch } from '../../../main/report/figures/feature-names'
import { outcomeGroups } from '../../../main/report/figures/results/wording'
import { useCall } from '../../api/hooks'
import { useHasScans } from '../../app/has-scans'
import { type Column, DataTable } from '../../components/data/data-table'
import { FeatureName } from '../../components/data/feature-name'
import { FigureCard } from '../../components/exhibits/figure-card'
import { SearchField } from '../../components/controls/fields'
import { Loaded } from '../../components/feedback/loaded'
import { Segmented } from '../../components/controls/segmented'
import { openerOf } from './open-patient'

const views = (['Distribution', 'Scatter', 'Correlation', 'PCA'] as const).map((id) => ({
  id,
  label: id,
}))
const hints = {
  Distribution: 'Choose a feature.',
  Scatter:
    'Shows the last two features chosen. Ctrl-click, or Shift and an arrow, chooses another.',
  Correlation:
    'Of the chosen features or, with fewer than three chosen, of all that the search finds.',
  PCA: 'Of the chosen features or, with fewer than three chosen, of all that the search finds.',
}

interface ListedFeature extends BrowsedFeature {
  readonly id: string
}

const columns: Column<ListedFeature>[] = [
  {
    title: 'Feature',
    width: 200,
    grows: true,
    value: ({ name }) => name,
    cell: (feature) => <FeatureName {...feature} />,
  },
]

interface FeatureBrowserProps {
  readonly run: RunDetails
  /** How the features were measured, where the run measured them. */
  readonly recipe?: Recipe
}

function Browser({ run, recipe, table }: FeatureBrowserProps & { table: RunFeatures }): ReactNode {
  const { cohort, importance } = run.results
  const [search, setSearch] = useState('')
  const [selected, setSelected] = useState<string[]>([])
  const hasScans = useHasScans(run.cohortId ?? undefined)
  const [view, setView] = useState<keyof typeof hints>('Distribution')
  const browsed = useMemo(() => outcomeGroups(cohort), [cohort])
  const all = useMemo(() => {
    const rowOf = new Map(table.samples.map(({ name }, row) => [name, row]))
    const rows = browsed.samples.map(({ name }) => rowOf.get(name) ?? -1)
    const drops = new Map(importance.map(({ name, drop }) => [name, Math.max(0, drop)]))
    const nameOf = featureNamer(
      table.columns.map(({ name }) => name),
      recipe,
    )
    return table.columns
      .map(({ name: id, values }) => ({
        id,
        name: nameOf(id),
        values: Float64Array.from(rows, (row) => values[row] ?? NaN),
      }))
      .sort((a, b) => (drops.get(b.id) ?? 0) - (drops.get(a.id) ?? 0))
  }, [table, browsed, importance, recipe])
  const found = useMemo(
    () => all.filter((feature) => matchesSearch(search, feature)),
    [all, search],
  )
  const [listed, picked] = [useDeferredValue(found), useDeferredValue(selected)]
  const figure = useMemo(() => {
    const byId = new Map(listed.map((feature) => [feature.id, feature]))
    const chosen = picked.flatMap((id) => byId.get(id) ?? [])
    const [x, y = x] = new Set([...chosen.toReversed(), ...listed.slice(0, 2)])
    const many = chosen.length > 2 ? chosen : listed
    if (listed.length === 0) return null
    if (view === 'Distribution') return distributionFigure(browsed, x)
    if (view === 'Scatter') return scatterFigure(browsed, x, y)
    return view === 'PCA' ? componentsFigure(browsed, many) : correlationFigure(many)
  }, [browsed, listed, picked, view])
  return (
    <div className="split feature-browser">
      <div className="stack">
        <SearchField label="Search features" value={search} onChange={setSearch} />
        <div className="table-frame fills">
          <DataTable
            label="Features, the most important first"
            multiple
            columns={columns}
            rows={found}
            idOf={({ id }) => id}
            selected={selected}
            onSelect={setSelected}
          />
        </div>
      </div>
      <div className="stack grow">
        <div className="row">
          <Segmented label="View" options={views} value={view} onChange={setView} />
        </div>
        {figure ? (
          <FigureCard
            figure={figure}
            onSample={hasScans ? (name) => openerOf(run, name)?.() : undefined}
          />
        ) : (
          <p>No feature matches. Change the search.</p>
        )}
        <p className="field-help">
          {hints[view]}{' '}
          {hasScans && view === 'Distribution' && 'Click a point to open that patient. '}These views
          use every patient, so they describe the cohort and validate nothing.
        </p>
      </div>
    </div>
  )
}

export function FeatureBrowser({ run, recipe }: FeatureBrowserProps): ReactNode {
  const query = useCall('runs.features', { id: run.id }, { fixed: true })
  return (
    <Loaded query={query}>{(table) => <Browser run={run} recipe={recipe} table={table} />}</Loaded>
  )
}
