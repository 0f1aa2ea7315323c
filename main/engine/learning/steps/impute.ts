import * as z from 'zod'
import { mean } from '../../statistics/descriptive'
import { step } from '../entries'
import { sumOfSizes } from '../vectors'
import { selectMedian } from '../../statistics/selection'

/** Differences this small, relative to the values, are rounding error. */
const ROUNDING = 1e-13
/** Sums of squares of larger values overflow, and those of smaller differences vanish. */
const LARGEST = 1e150

function varies(spread: number, magnitude: number): boolean {
  return magnitude < LARGEST && spread > Math.max(ROUNDING * magnitude, 1 / LARGEST)
}

/** Settles most columns without a search for their least and greatest values. */
function isPlainlyWhole(values: Float64Array): boolean {
  return varies(Math.abs(values[0] - values[values.length - 1]), sumOfSizes(values))
}

/** Copies the finite values to the start of `known`; returns their number, or 0 if they do not vary. */
function gatherIfVarying(values: Float64Array, known: Float64Array): number {
  let count = 0
  let low = Infinity
  let high = -Infinity
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (!Number.isFinite(value)) continue
    known[count++] = value
    if (value < low) low = value
    if (value > high) high = value
  }
  return varies(high - low, Math.max(-low, high)) ? count : 0
}

/** Most columns miss no value and are never selected, so the value is computed when first read. */
class Fill {
  private found?: number

  constructor(
    readonly name: string,
    private readonly values: Float64Array,
    private readonly centreOf: (values: Float64Array) => number,
  ) {}

  get value(): number {
    return (this.found ??= this.centreOf(this.values))
  }
}

export const impute = step({
  id: 'impute',
  doc: 'Fills in missing and infinite values. It leaves out columns that are constant or mostly missing in the training rows.',
  outcomes: ['classes', 'survival'],
  stage: 'essential',
  params: z.strictObject({
    method: z
      .enum(['median', 'mean'])
      .default('median')
      .describe('The training value that replaces a missing value.'),
    maxMissing: z
      .number()
      .min(0)
      .max(1)
      .default(0.5)
      .describe(
        'A feature is left out if more than this share of its values is missing. Covariates are always kept.',
      ),
  }),
  fit(training, { method, maxMissing }, { note }) {
    const { rowCount } = training
    const known = new Float64Array(rowCount)
    const centre = method === 'median' ? selectMedian : mean
    const centreOf = (values: Float64Array): number => {
      const count = gatherIfVarying(values, known)
      return centre(count < rowCount ? known.subarray(0, count) : known)
    }
    const fills: Fill[] = []
    let droppedFeatures = 0
    const columns = training.columns.filter(({ name, role, values }) => {
      const count = isPlainlyWhole(values) ? rowCount : gatherIfVarying(values, known)
      const usable =
        count > 0 && (role === 'covariate' || rowCount - count <= maxMissing * rowCount)
      if (usable) fills.push(new Fill(name, values, centreOf))
      else if (role === 'covariate') note(`The covariate "${name}" was left out: it does not vary.`)
      else droppedFeatures++
      return usable
    })
    if (droppedFeatures > 0)
      note(`Left out ${droppedFeatures} of the features as constant or mostly missing.`)
    return { training: { ...training, columns }, transform: { kind: 'fill', columns: fills } }
  },
})
