import * as z from 'zod'
import { type Discretisation, discretisation, tooManyGreyLevels } from '../discretisation'
import { family, type FamilyContext, type Feature, featureChoice, once } from '../family'
import type { Sample } from '../sample'

/** The share of the volume at or above each of a row of evenly spaced intensities. */
interface Curve {
  readonly shares: Float64Array
  readonly first: number
  readonly step: number
}

/**
 * The volume fraction at the first intensity that is at least `percent` of the way through the
 * range.
 */
function volumeAt({ shares }: Curve, percent: number): number {
  return shares.length > 1 ? shares[Math.ceil(((shares.length - 1) * percent) / 100)] : NaN
}

function intensityAt({ shares, first, step }: Curve, percent: number): number {
  const at = shares.findIndex((share) => share <= percent / 100)
  return at < 0 ? NaN : first + at * step
}

const maxSteps = 1 << 22
const oneLevel = 'there is only one intensity'
const topHeavy = 'too much of the region lies at the highest intensity'

const features: Feature<Curve>[] = [
  ...[10, 90].map((percent): Feature<Curve> => ({
    id: `v${percent}`,
    name: `Volume at ${percent}% intensity`,
    ibsi: 'BC2M',
    doc: `The share of the volume that lies at least ${percent}% of the way up the intensity range.`,
    undefinedWhen: oneLevel,
    compute: (curve) => volumeAt(curve, percent),
  })),
  ...[10, 90].map((percent): Feature<Curve> => ({
    id: `i${percent}`,
    name: `Intensity at ${percent}% volume`,
    ibsi: 'GBPN',
    doc: `The lowest intensity that at most ${percent}% of the volume reaches.`,
    undefinedWhen: topHeavy,
    compute: (curve) => intensityAt(curve, percent),
  })),
  {
    id: 'diff_v10_v90',
    name: 'Volume fraction difference',
    ibsi: 'DDTU',
    doc: 'V10 − V90. The share of the volume in the middle of the range.',
    undefinedWhen: oneLevel,
    compute: (curve) => volumeAt(curve, 10) - volumeAt(curve, 90),
  },
  {
    id: 'diff_i10_i90',
    name: 'Intensity difference',
    ibsi: 'CNV2',
    doc: 'I10 − I90. The spread of the middle of the volume.',
    undefinedWhen: topHeavy,
    compute: (curve) => intensityAt(curve, 10) - intensityAt(curve, 90),
  },
  {
    id: 'auc',
    name: 'Area under the curve',
    ibsi: '9CMM',
    onRequestIn: 'ibsi',
    doc: 'The trapezoid area under volume share against intensity share. IBSI gives no reference value.',
    undefinedWhen: oneLevel,
    compute: ({ shares }) =>
      (shares.reduce((sum, share) => sum + share, 0) -
        (shares[0] + shares[shares.length - 1]) / 2) /
      (shares.length - 1),
  },
]

function curveOf(
  sample: Sample,
  rule: Discretisation,
  high: number | null,
  centred: boolean,
): Curve {
  const counts = sample.histogram(rule).subarray(1)
  let { length } = counts
  let first = 1
  let step = 1
  if ('width' in rule) {
    const low = rule.from ?? sample.distribution().min
    step = rule.width
    first = centred ? low + step / 2 : low
    if (high !== null) {
      length = centred ? Math.ceil((high - low) / step) : Math.floor(high - low) + 1
      if (length > maxSteps) throw tooManyGreyLevels(length, maxSteps)
    }
  }
  const shares = new Float64Array(Math.max(length, 1))
  const total = sample.region.voxelCount
  for (let at = 0, left = total; at < length; left -= counts[at++] ?? 0) shares[at] = left / total
  return { shares, first, step }
}

function ruleOf(
  steps: Discretisation | 'whole-numbers',
  range: FamilyContext['range'],
): Discretisation {
  const from = range?.[0] ?? undefined
  if (steps === 'whole-numbers') return { width: 1, from }
  return 'bins' in steps ? steps : { width: steps.width, from: steps.from ?? from }
}

export const ivh = family({
  id: 'ivh',
  version: 1,
  title: 'Intensity-volume histogram',
  shortTitle: 'IVH',
  tag: 'ivh',
  doc: 'The share of the volume at or above each intensity. With a bin width or whole numbers, the curve spans the resegmentation range, if there is one.',
  params: z.strictObject({
    features: featureChoice(features),
    steps: z
      .union([z.literal('whole-numbers'), discretisation])
      .default({ bins: 1000 })
      .describe(
        'The intensities of the curve: a number of bins for arbitrary units, a width for calibrated ones, or whole-numbers for CT.',
      ),
  }),
  features,
  variants({ steps }, { range }) {
    const rule = ruleOf(steps, range)
    return once((sample) => {
      const anchored =
        'width' in rule ? { ...rule, from: rule.from ?? sample.distribution().min } : rule
      return curveOf(sample, anchored, range?.[1] ?? null, steps !== 'whole-numbers')
    })
  },
})
