import * as z from 'zod'
import { mean, squaredDeviations, variance } from '../../statistics/descriptive'
import { multiply, symmetricInverse } from '../../statistics/symmetric-inverse'
import { step } from '../entries'
import { valuesOf } from '../training'
import { newSiteObstacle, newSitePolicy, rowsBySite, siteless } from '../transforms/harmonise'
import { addScaled, dot, moments } from '../vectors'

/** A site's mean and variance of one feature, in units of the pooled residual. */
interface SiteEffect {
  readonly shift: number
  readonly spread: number
}

/** Johnson, Li and Rabinovic's (2007) parametric priors, fitted across one site's features. */
function shrink(observed: readonly SiteEffect[], n: number): SiteEffect[] {
  const shifts = observed.map(({ shift }) => shift)
  const spreads = observed.map(({ spread }) => spread)
  const [shiftMean, shiftVariance] = [mean(shifts), variance(shifts)]
  const [spreadMean, spreadVariance] = [mean(spreads), variance(spreads)]
  const shape = 2 + spreadMean ** 2 / spreadVariance
  const rate = spreadMean * (shape - 1)
  return observed.map((own) => {
    let { shift, spread } = own
    for (let round = 0, change = Infinity; round < 200 && change > 1e-12; round++) {
      const trust = (n * shiftVariance) / (n * shiftVariance + spread) || 0
      const next = shiftMean + trust * (own.shift - shiftMean)
      change = round === 0 ? Infinity : Math.abs(next - shift)
      shift = next
      const squares = (n - 1) * own.spread + n * (own.shift - shift) ** 2
      if (Number.isFinite(shape)) spread = (squares / 2 + rate) / (n / 2 + shape - 1)
    }
    return { shift, spread }
  })
}

function centredWithin(values: Float64Array, groups: readonly number[][]): Float64Array {
  const centred = values.slice()
  for (const rows of groups) {
    const centre = mean(rows.map((row) => values[row]))
    for (const row of rows) centred[row] -= centre
  }
  return centred
}

export const combat = step({
  id: 'combat',
  doc: 'Removes differences between sites or scanners in the mean and spread of each feature (ComBat; Johnson et al., 2007). It never sees the outcome. A site with one training patient is left as it is.',
  outcomes: ['classes', 'survival'],
  stage: 'optional',
  params: z.strictObject({
    newSite: newSitePolicy
      .default('refuse')
      .describe(
        'What to do with a site that was not in the training data. "refuse" stops. "leave" uses its features unchanged. "estimate" harmonises the site from at least 10 of its own rows.',
      ),
    keepCovariates: z
      .boolean()
      .default(true)
      .describe(
        "Preserves the covariates' effects, so that a site's older patients are not taken for a scanner effect.",
      ),
    empiricalBayes: z
      .boolean()
      .default(true)
      .describe('Makes the estimates for small sites more stable, by pooling over the features.'),
  }),
  obstacle({ hasSites, newSites, mayGainRows }, { newSite }) {
    if (!hasSites) return siteless
    if (newSite === 'leave' || (newSite === 'estimate' && mayGainRows)) return undefined
    const smallest = newSites()
      .toSorted((a, b) => a.rowCount - b.rowCount)
      .at(0)
    return smallest && newSiteObstacle(smallest, newSite, '.newSite')
  },
  fit(training, { newSite, keepCovariates, empiricalBayes }, { note }) {
    const features = training.columns.filter(({ role }) => role === 'feature')
    if (features.length === 0) return {}
    const bySite = rowsBySite(training)
    const groups = [...bySite.values()]
    const covariates = training.columns.filter(({ role }) => keepCovariates && role === 'covariate')
    // Centring within sites gives the slopes of the regression that has a term for each site.
    const design = valuesOf({ columns: covariates }).map((values) => centredWithin(values, groups))
    const products = design.flatMap((a) => design.map((b) => dot(a, b)))
    const inverse = symmetricInverse(products, design.length).values

    const fits = features.map(({ name, values }) => {
      const slopes = multiply(
        inverse,
        Float64Array.from(design, (x) => dot(x, values)),
      )
      const rest = values.slice()
      covariates.forEach((covariate, j) => addScaled(rest, -slopes[j], covariate.values))
      const intercept = mean(rest)
      const pooled = moments(centredWithin(rest, groups)).sd
      const sd = pooled > 1e-8 * moments(values).sd ? pooled : 0
      const effects = groups.map((rows): SiteEffect => {
        const own = rows.map((row) => (sd > 0 ? (rest[row] - intercept) / sd : 0))
        const squares = squaredDeviations(own)
        return { shift: mean(own), spread: squares > 1e-12 ? squares / (rows.length - 1) : 1 }
      })
      return { name, intercept, slopes: Array.from(slopes), sd, effects }
    })

    const varying = fits.filter(({ sd }) => sd > 0)
    if (empiricalBayes && varying.length > 1)
      groups.forEach((rows, site) => {
        const observed = varying.map(({ effects }) => effects[site])
        shrink(observed, rows.length).forEach((effect, j) => (varying[j].effects[site] = effect))
      })
    // A site with one patient is not corrected. The site effect cannot be separated from the
    // patient, and storing it would store the patient's row.
    for (const [site, [name, rows]] of [...bySite].entries()) {
      if (rows.some((row) => training.patients[row] !== training.patients[rows[0]])) continue
      note(`The site "${name}" has one training patient, so ComBat left its features as they are.`)
      for (const { effects } of fits) effects[site] = { shift: 0, spread: 1 }
    }
    const columns = fits.map(({ effects, ...fit }) => ({
      ...fit,
      shifts: effects.map(({ shift }) => shift * fit.sd),
      stretches: effects.map(({ spread }) => (groups.length > 1 ? Math.sqrt(spread) : 1)),
    }))
    const sites = [...bySite.keys()]
    const names = covariates.map(({ name }) => name)
    return {
      transform: {
        kind: 'harmonise',
        sites,
        newSite,
        inOwnUnits: true,
        covariates: names,
        columns,
      },
    }
  },
})
