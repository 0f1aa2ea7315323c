import * as z from 'zod'
import { InputError } from '../../input-error'
import { placesOf } from '../../statistics/descriptive'
import type { Predictors } from '../dataset'
import { areDistinct, limits, list, name, numbers, positive } from '../stored'
import { addScaled, moments } from '../vectors'
import { byName, keepNeeded, sameColumns, type TransformKind } from './kind'

const LEAST_ROWS_TO_ESTIMATE = 10

export const newSitePolicy = z.enum(['refuse', 'leave', 'estimate'])

export const harmoniseSchema = z.strictObject({
  kind: z.literal('harmonise'),
  sites: list(name, limits.levels),
  newSite: newSitePolicy,
  covariates: list(name, limits.columns),
  columns: list(
    z.strictObject({
      name,
      intercept: z.number(),
      /** By covariate. */
      slopes: numbers,
      /** The pooled residual standard deviation. */
      sd: z.number().nonnegative(),
      /** By site. */
      shifts: numbers,
      stretches: list(positive, limits.levels),
    }),
    limits.columns,
  ),
})
type Harmonise = z.infer<typeof harmoniseSchema>

export function rowsBySite({ sites }: Predictors): Map<string, number[]> {
  if (!sites) throw new InputError('ComBat needs the site of every row. Name a site column.')
  return placesOf(sites)
}

/** Returns the note that goes with the predictions, unless the site must be refused. */
function admitNewSite(site: string, rowCount: number, { newSite }: Harmonise): string {
  const unseen = `ComBat was not fitted to the site "${site}"`
  if (newSite === 'leave') return `${unseen}; its features were left as they are.`
  if (newSite === 'refuse')
    throw new InputError(
      `${unseen}, as happens when a fold holds out all of a site's patients. Merge a small site with another, or give the combat step "newSite: leave" to use its features as they are. For leave-one-site-out, "newSite: estimate" harmonises a site of ${LEAST_ROWS_TO_ESTIMATE} or more rows from its own.`,
    )
  if (rowCount < LEAST_ROWS_TO_ESTIMATE)
    throw new InputError(
      `${unseen}, and has too few rows to estimate it: ${rowCount}, where ${LEAST_ROWS_TO_ESTIMATE} are needed. In training, merge it with another site, or give the combat step "newSite: leave". In prediction, give more of its rows, or --new-site leave.`,
    )
  return `${unseen}; it was harmonised from the ${rowCount} rows predicted together.`
}

/** expected + (x − expected − shift) / stretch, where the covariates give the expected value. */
export const harmonise: TransformKind<Harmonise> = {
  apply(transform, predictors, note) {
    const groups = [...rowsBySite(predictors)].map(([site, rows]) => {
      const known = transform.sites.indexOf(site)
      if (known < 0) note(admitNewSite(site, rows.length, transform))
      return { known, rows }
    })
    const named = byName(predictors.columns)
    const covariates = transform.covariates.flatMap((name) => named.get(name)?.values ?? [])
    const effects = byName(transform.columns)
    return predictors.columns.map((column) => {
      const effect = effects.get(column.name)
      if (!effect) return column
      const expected = new Float64Array(predictors.rowCount).fill(effect.intercept)
      covariates.forEach((covariate, j) => addScaled(expected, effect.slopes[j], covariate))
      const values = column.values.slice()
      for (const { known, rows } of groups) {
        let [shift, stretch] = [effect.shifts[known], effect.stretches[known]]
        if (known < 0) {
          if (transform.newSite === 'leave') continue
          const own = moments(Float64Array.from(rows, (row) => values[row] - expected[row]))
          shift = own.mean
          stretch = own.sd > 1e-8 * effect.sd && effect.sd > 0 ? own.sd / effect.sd : 1
        }
        for (const row of rows)
          values[row] = expected[row] + (values[row] - expected[row] - shift) / stretch
      }
      return { ...column, values }
    })
  },
  restrict(transform, needed) {
    const kept = keepNeeded(transform, needed)
    if (kept.columns.length > 0) for (const name of kept.covariates) needed.add(name)
    return kept
  },
  yields(transform, before) {
    const { sites, covariates, columns } = transform
    const fits =
      areDistinct(sites) &&
      covariates.every((name) => before.has(name)) &&
      columns.every(
        ({ slopes, shifts, stretches }) =>
          slopes.length === covariates.length &&
          shifts.length === sites.length &&
          stretches.length === sites.length,
      )
    return fits ? sameColumns(transform, before) : undefined
  },
}
