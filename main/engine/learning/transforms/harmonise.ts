import * as z from 'zod'
import { InputError } from '../../input-error'
import { type Message, message } from '../../message'
import { placesOf } from '../../statistics/descriptive'
import type { Predictors } from '../dataset'
import type { NewSite } from '../prospect'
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

export const siteless = message('ComBat needs the site of every row.', {
  action: 'Name the variable that holds the site',
  setting: 'site',
})

export function rowsBySite({ sites }: Predictors): Map<string, number[]> {
  if (!sites) throw new InputError(siteless)
  return placesOf(sites)
}

/** Why a site that training did not include cannot be predicted, if it cannot. */
export function newSiteObstacle(
  { site, rowCount }: NewSite,
  newSite: Harmonise['newSite'],
  setting: string,
): Message | undefined {
  const canEstimate = rowCount >= LEAST_ROWS_TO_ESTIMATE
  if (newSite === 'leave' || (newSite === 'estimate' && canEstimate)) return undefined
  const unseen = `ComBat was not fitted to the site "${site}"`
  const leave = { action: "Use such a site's features as they are", setting, value: 'leave' }
  const estimate = { action: 'Harmonise it from its own rows', setting, value: 'estimate' }
  return message(
    newSite === 'refuse'
      ? `${unseen}, as happens when a fold holds out all of a site's patients. A small site can be merged with another.`
      : `${unseen}, and has too few rows to estimate it: ${rowCount}, where ${LEAST_ROWS_TO_ESTIMATE} are needed.`,
    leave,
    ...(canEstimate ? [estimate] : []),
  )
}

/** Returns the note that goes with the predictions, unless the site must be refused. */
function admitNewSite(site: string, rowCount: number, { newSite }: Harmonise): string {
  const obstacle = newSiteObstacle({ site, rowCount }, newSite, 'newSite')
  if (obstacle) throw new InputError(obstacle)
  return newSite === 'leave'
    ? `ComBat was not fitted to the site "${site}"; its features were left as they are.`
    : `ComBat was not fitted to the site "${site}"; it was harmonised from the ${rowCount} rows predicted together.`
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
