import * as z from 'zod'
import { quantileOfSorted } from '../../statistics/descriptive'
import { step } from '../entries'
import { moments } from '../vectors'

type Scale = (values: Float64Array) => [centre: number, unit: number]

function byQuantiles(centre: number, low: number, high: number): Scale {
  return (values) => {
    const sorted = values.toSorted()
    const spread = quantileOfSorted(sorted, high) - quantileOfSorted(sorted, low)
    return [quantileOfSorted(sorted, centre), spread || moments(values).sd]
  }
}

const zScore: Scale = (values) => {
  const { mean, sd } = moments(values)
  return [mean, sd]
}

const methods = {
  'z-score': zScore,
  robust: byQuantiles(0.5, 0.25, 0.75),
  range: byQuantiles(0, 0, 1),
}

export const scale = step({
  id: 'scale',
  doc: 'Puts every column on one scale, so that distances and components do not depend on units.',
  outcomes: ['classes', 'survival'],
  stage: 'essential',
  params: z.strictObject({
    method: z
      .enum(['z-score', 'robust', 'range', 'none'])
      .default('z-score')
      .describe(
        'z-score: mean 0 and standard deviation (divisor n) 1. robust: median 0 and interquartile range 1. range: from 0 to 1.',
      ),
  }),
  fit(training, { method }) {
    if (method === 'none') return {}
    const columns = training.columns.map(({ name, values }) => {
      const [centre, unit] = methods[method](values)
      return { name, centre, unit: unit || 1 }
    })
    return { transform: { kind: 'rescale', columns } }
  },
})
