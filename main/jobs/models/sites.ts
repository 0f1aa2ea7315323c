import type { Application } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import { type Remedy, someOf } from '../../contract/messages'
import { combatsOf, sitesOf } from '../../engine/model/inputs'
import type { FinalModel } from '../../engine/validation/fitting/final-model'
import { categoriesAmong } from '../../formats/model/columns'
import { findColumn, requireColumn, type Table } from '../../formats/table'

const forNewSite: readonly Remedy[] = [
  { action: "Use a new site's features as they are", setting: 'newSite', value: 'leave' },
  {
    action: 'Harmonise a new site from its own rows (10 or more)',
    setting: 'newSite',
    value: 'estimate',
  },
]

/** Each row's site as the model spells it, or null if the row has no site. */
export function sitesIn(
  table: Table,
  model: FinalModel,
  trainedWith: string | null,
  { site, newSite }: Application,
): (string | null)[] | undefined {
  const known = sitesOf(model)
  if (known.length === 0) return undefined
  const column = site
    ? requireColumn(table, site)
    : findColumn(table, trainedWith ?? 'site', 'site')
  if (!column) {
    if (newSite) return Array.from({ length: table.rowCount }, () => 'of these patients')
    throw new InputError(
      `The model harmonises the sites ${someOf(known)}, and ${table.path} has no "${trainedWith ?? 'site'}". It may all be from one new site.`,
      { action: 'Name its column of sites', setting: 'site' },
      ...forNewSite,
    )
  }
  const sites = categoriesAmong(known, column)
  const unseen = [...new Set(sites)]
    .filter((own) => own !== null)
    .filter((own) => !known.includes(own))
  if (unseen.length > 0 && combatsOf(model).some((combat) => combat.newSite === 'refuse')) {
    throw new InputError(
      `${table.path}: ComBat was fitted to the sites ${someOf(known)}, and never saw ${someOf(unseen)}.`,
      ...forNewSite,
    )
  }
  return sites
}
