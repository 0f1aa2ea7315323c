import * as z from 'zod'
import { InputError } from '../../input-error'
import { type Message, message } from '../../message'
import { placesOf } from '../../statistics/descriptive'
import { type Predictors, takeNumbers } from '../dataset'
import type { NewSite } from '../prospect'
import { areDistinct, limits, list, name, numbers, positive } from '../stored'
import { addScaled, centred, dot, moments } from '../vectors'
import { byName, keepNeeded, sameColumns, type TransformKind } from './kind'

const MIN_ROWS_TO_ESTIMATE = 10
/** Differences this small, relative to the values, are rounding error. */
const ROUNDING = 1e-10

export const newSitePolicy = z.enum(['refuse', 'leave', 'estimate'])

export const harmoniseSchema = z.strictObject({
  kind: z.literal('harmonise'),
  sites: list(name, limits.levels),
  newSite: newSitePolicy,
  /**
   * Whether a new site's effect is estimated in that site's units. Model files from the first
   * release lack this, and keep their old predictions.
   */
  inOwnUnits: z.literal(true).optional(),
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
  const canEstimate = rowCount >= MIN_ROWS_TO_ESTIMATE
  if (newSite === 'leave' || (newSite === 'estimate' && canEstimate)) return undefined
  const unseen = `ComBat was not fitted to the site "${site}"`
  const leave = { action: "Use such a site's features as they are", setting, value: 'leave' }
  const estimate = { action: 'Harmonise it from its own rows', setting, value: 'estimate' }
  return message(
    newSite === 'refuse'
      ? `${unseen}, as happens when a fold holds out all of a site's patients. A small site can be merged with another.`
      : `${unseen}, and has too few rows to estimate it: ${rowCount}, where ${MIN_ROWS_TO_ESTIMATE} are needed.`,
    leave,
    ...(canEstimate ? [estimate] : []),
  )
}

/** Returns the note that goes with the predictions, unless the site must be refused. */
function admitNewSite(site: string, rowCount: number, transform: Harmonise): string {
  const { newSite, inOwnUnits, covariates } = transform
  const obstacle = newSiteObstacle({ site, rowCount }, newSite, 'newSite')
  if (obstacle) throw new InputError(obstacle)
  const unseen = `ComBat was not fitted to the site "${site}"`
  if (newSite === 'leave') return `${unseen}; its features were left as they are.`
  const estimated = `${unseen}; it was harmonised from the ${rowCount} rows predicted together.`
  return inOwnUnits || covariates.length === 0
    ? estimated
    : `${estimated} This model is from an older Gyrus, whose estimate is wrong if the site's features are in other units than training's. Train the model again.`
}

/**
 * A new site's residuals from its covariates, scaled to the training spread. The covariates' effect
 * is refitted, because it is in the site's units.
 */
function ownResiduals(values: Float64Array, expected: Float64Array, sd: number): Float64Array {
  const {
    means,
    columns: [residuals, effect],
  } = centred([values, expected], values.length)
  const squares = dot(effect, effect)
  if (Math.sqrt(squares) > ROUNDING * (Math.abs(means[1]) + sd))
    addScaled(residuals, -dot(effect, residuals) / squares, effect)
  const spread = Math.sqrt(dot(residuals, residuals) / (values.length - 1))
  const varies = spread > ROUNDING * (Math.abs(means[0]) + moments(values).sd)
  return residuals.map((residual) => (varies ? (residual * sd) / spread : 0))
}

/**
 * The residuals as the first release computed them, with the covariates' effect in training units.
 */
function residualsInTrainingUnits(
  values: Float64Array,
  expected: Float64Array,
  sd: number,
): Float64Array {
  const residuals = values.map((value, i) => value - expected[i])
  const own = moments(residuals)
  const stretch = own.sd > 1e-8 * sd && sd > 0 ? own.sd / sd : 1
  return residuals.map((residual) => (residual - own.mean) / stretch)
}

/** expected + (x − expected − shift) / stretch, where the covariates give the expected value. */
export const harmonise: TransformKind<Harmonise> = {
  apply(transform, predictors, note) {
    const groups = [...rowsBySite(predictors)].map(([site, rows]) => {
      const known = transform.sites.indexOf(site)
      if (known < 0) note(admitNewSite(site, rows.length, transform))
      return { known, rows }
    })
    const estimate = transform.inOwnUnits ? ownResiduals : residualsInTrainingUnits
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
        if (known >= 0) {
          const [shift, stretch] = [effect.shifts[known], effect.stretches[known]]
          for (const row of rows)
            values[row] = expected[row] + (values[row] - expected[row] - shift) / stretch
        } else if (transform.newSite === 'estimate') {
          const residuals = estimate(
            takeNumbers(values, rows),
            takeNumbers(expected, rows),
            effect.sd,
          )
          rows.forEach((row, i) => (values[row] = expected[row] + residuals[i]))
        }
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
