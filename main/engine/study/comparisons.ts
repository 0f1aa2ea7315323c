import * as z from 'zod'
import { regionName } from '../regions/definition'

/** Division by zero gives a missing value. */
export const ratio = (a: number, b: number): number => (b === 0 ? NaN : a / b)

export const operations = {
  'squared-difference': { word: 'vs', apply: (a: number, b: number): number => (a - b) ** 2 },
  difference: { word: 'minus', apply: (a: number, b: number): number => a - b },
  ratio: { word: 'over', apply: ratio },
}

export const comparison = z.strictObject({
  of: regionName.describe('The first region.'),
  with: regionName.describe('The region that it is compared with.'),
  by: z
    .enum(['squared-difference', 'difference', 'ratio'])
    .default('squared-difference')
    .describe('The features are named a-vs-b, a-minus-b or a-over-b.'),
})

export type Comparison = z.output<typeof comparison>

export function comparisonName({ of, by, with: other }: Comparison): string {
  return `${of}-${operations[by].word}-${other}`
}
