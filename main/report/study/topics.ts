import type { Block, Part } from '../document'
import type { Exhibit, Figure, Section } from '../figures/figure'
import { featureIdsTableId } from '../figures/tables/feature-ids'
import type { Table } from '../figures/tables/table'

/** Whether an exhibit has one of these ids. An id that ends in `*` matches by prefix. */
export const hasId = ({ id }: Exhibit, ids: readonly string[]): boolean =>
  ids.some((wanted) => (wanted.endsWith('*') ? id.startsWith(wanted.slice(0, -1)) : id === wanted))

/** The subheadings of the long sections, each with its exhibits in their order. A figure comes before the table of the same id. */
const topics: Partial<Record<Section, Readonly<Record<string, readonly string[]>>>> = {
  performance: {
    'Against the reference and the baselines': ['added-value', 'discrimination', 'performance'],
    Discrimination: ['roc', 'probabilities', 'horizons', 'kaplan-meier'],
    Classification: ['confusion', 'classes'],
    'Calibration and net benefit': ['calibration', 'decision-curve'],
    'Adjusted ratios': ['score-ratios', 'hazard-ratios'],
    'All patients, sites and subgroups': ['sites*', 'subgroups', 'group*'],
    'Checks for chance and bias': ['permutation-test', 'optimism-audit'],
  },
  features: {
    'The values': ['measurements', 'values'],
    'The model as a formula': ['model-*', 'nomogram-model*', 'signature*', 'nomogram-signature*'],
    'Which features matter': [
      'contributions*',
      'importance',
      'selected-features',
      'stability*',
      'shared-features',
      'ranking',
      'arm-scores',
      'feature-pairs',
    ],
    'The fitted models': ['weights*', 'fitted-hazard-ratios*', 'tree*'],
    'Agreement between masks': ['icc*'],
  },
}

/** A section's figures and tables under their subheadings. Those that no topic lists come last. */
export function sectionBlocks(
  { figures, tables }: { readonly figures: readonly Figure[]; readonly tables: readonly Table[] },
  section: Section,
): Block[] {
  const exhibits = [...figures, ...tables].filter(
    (exhibit) => exhibit.section === section && exhibit.id !== featureIdsTableId,
  )
  const blockOf = (exhibit: Figure | Table): Block =>
    'render' in exhibit ? { figure: exhibit } : { table: exhibit }
  const placed = Object.entries(topics[section] ?? {})
    .map(([subheading, ids]) => ({
      subheading,
      own: ids.flatMap((id) => exhibits.filter((exhibit) => hasId(exhibit, [id]))),
    }))
    .filter(({ own }) => own.length > 0)
  const rest = exhibits.filter((exhibit) => !placed.some(({ own }) => own.includes(exhibit)))
  return [
    ...placed.flatMap(({ subheading, own }) => [{ subheading }, ...own.map(blockOf)]),
    ...(placed.length > 0 && rest.length > 0 ? [{ subheading: 'Other results' }] : []),
    ...rest.map(blockOf),
  ]
}

/** The table of names and ids is an appendix, not a part of its section. */
export function namesPart(tables: readonly Table[]): Part {
  const blocks = tables.filter(({ id }) => id === featureIdsTableId).map((table) => ({ table }))
  return { heading: 'Names of the features', blocks }
}
