import * as z from 'zod'
import { regionName } from '../regions/definition'
import { ratio } from './comparisons'

/** A feature in the tumour and in normal tissue, now and at the baseline. */
type Transform = (t: number, n: number, t0: number, n0: number) => number

/** The seven lists of Jeong et al., Quantitative Imaging in Medicine and Surgery, 2019, and then the change in percent. */
export const deltaLists: readonly { readonly title: string; readonly apply: Transform }[] = [
  { title: '', apply: (t) => t },
  { title: 'change from baseline', apply: (t, _n, t0) => t - t0 },
  { title: 'difference from normal tissue', apply: (t, n) => t - n },
  { title: 'ratio to normal tissue', apply: (t, n) => ratio(t, n) },
  {
    title: 'change in the difference from normal tissue',
    apply: (t, n, t0, n0) => t - n - (t0 - n0),
  },
  {
    title: 'difference from normal tissue, relative to baseline',
    apply: (t, n, t0, n0) => ratio(t - n, t0 - n0),
  },
  {
    title: 'ratio to normal tissue, relative to baseline',
    apply: (t, n, t0, n0) => ratio(ratio(t, n), ratio(t0, n0)),
  },
  { title: '% change from baseline', apply: (t, _n, t0) => 100 * ratio(t - t0, Math.abs(t0)) },
]

export const deltaSettings = z
  .strictObject({
    over: z
      .enum(['frames', 'exams'])
      .default('frames')
      .describe("The baseline: the frames before the bolus, or the patient's first exam."),
    of: regionName.default('tumour').describe('The region T.'),
    normal: regionName.optional().describe('The region N, which lists 3 to 7 need.'),
    lists: z
      .array(z.int().min(1).max(deltaLists.length))
      .min(1)
      .default([1, 2, 3, 4, 5, 6, 7])
      .describe(
        'With 0 the baseline: 1 is T, 2 is T − T0, 3 is D = T − N, 4 is R = T / N, 5 is D − D0, 6 is D / D0, 7 is R / R0 and 8 is the change of T in percent.',
      ),
  })
  .refine(
    ({ normal, lists }) => normal !== undefined || lists.every((list) => list <= 2 || list === 8),
    'Lists 3 to 7 need a normal region. Name one, or ask for lists 1, 2 and 8 alone.',
  )
