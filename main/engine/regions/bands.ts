import * as z from 'zod'
import { dilate, erode } from '../image/morphology'
import type { Mask } from '../image/volume'
import { type RegionKind, regionKind, regionName } from './definition'
import { subtract } from './sets'

const params = {
  of: regionName.describe('The region around which the band is made.'),
  width: z.number().positive().max(200).describe('The width of the band.'),
  unit: z
    .enum(['mm', 'depth'])
    .default('mm')
    .describe("With depth, the width is a fraction of a region's greatest depth."),
  depthOf: regionName.optional().describe('Another region whose depth sets the width.'),
}

function band(
  id: string,
  doc: string,
  around: (region: Mask, widthMm: number) => Mask,
): RegionKind {
  return regionKind({
    id,
    version: 1,
    doc,
    params,
    sources: ({ of, depthOf }) => [of, depthOf],
    compute: ({ region, greatestDepthMm }, { of, width, unit, depthOf = of }) =>
      around(region(of), unit === 'mm' ? width : width * greatestDepthMm(depthOf)),
  })
}

export const ring = band(
  'ring',
  'A band just outside a region. Keep it within the brain, or it will take in skull and air.',
  (region, mm) => subtract(dilate(region, mm), region),
)

export const rim = band('rim', 'A band just inside a region.', (region, mm) =>
  subtract(region, erode(region, mm)),
)

export const border = band(
  'border',
  "A band on both sides of a region's outline: its ring and its rim together.",
  (region, mm) => subtract(dilate(region, mm), erode(region, mm)),
)
