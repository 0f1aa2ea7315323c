import * as z from 'zod'
import { volumeMl } from '../../brain/outline'
import { regionName } from '../../regions/definition'
import { countInside } from '../../regions/sets'
import { axialDiameters } from '../../tumour/diameters'
import { lesionsOf } from '../../tumour/lesions'
import { rimThicknessMm } from '../../tumour/rim'
import { ratio } from '../comparisons'
import { eachRegion, measure } from '../measurement'

export const size = measure({
  id: 'size',
  version: 1,
  doc: "Each region's volume in ml: its number of voxels times the volume of one.",
  params: {},
  quantities: () => [{ name: 'ml', title: 'volume (ml)', isSize: true }],
  measure: (work) => eachRegion(work, (mask) => [volumeMl(mask)]),
})

export const proportion = measure({
  id: 'proportion',
  version: 1,
  doc: "Each region's volume as a share of another's, from 0 to 1.",
  params: { of: regionName.describe('The region that counts as 100%.') },
  sources: ({ of }) => [of],
  quantities: ({ of }) => [{ name: 'share', title: `share of ${of}` }],
  measure: (work, { of }) => {
    const whole = countInside(work.subject.regions([of])[0])
    return eachRegion(work, (mask) => [ratio(countInside(mask), whole)])
  },
})

export const minLesionMl = z
  .number()
  .min(0.001)
  .default(0.1)
  .describe('A connected piece of less than this many ml does not count as a lesion.')

export const lesions = measure({
  id: 'lesions',
  version: 1,
  doc: "The number of each region's separate lesions. For the largest, its longest diameter in an axial slice, and the longest at right angles to that, in mm.",
  params: { leastMl: minLesionMl },
  quantities: () => [
    { name: 'lesions', title: 'number of lesions' },
    { name: 'diameter_mm', title: 'longest axial diameter (mm)' },
    { name: 'perpendicular_mm', title: 'perpendicular diameter (mm)' },
  ],
  measure: (work, { leastMl }) =>
    eachRegion(work, (mask) => {
      const found = lesionsOf(mask, leastMl)
      if (found.length === 0) return [0, 0, 0]
      const { longestMm, perpendicularMm } = axialDiameters(found[0].mask)
      return [found.length, longestMm, perpendicularMm]
    }),
})

export const rimThickness = measure({
  id: 'rim-thickness',
  version: 1,
  doc: 'The mean thickness in mm of each region as a rim round a centre. With no centre, that is its mean radius.',
  params: { around: regionName.describe('The region that it surrounds, such as necrosis.') },
  sources: ({ around }) => [around],
  quantities: () => [{ name: 'rim_mm', title: 'rim thickness (mm)', isSize: true }],
  measure: (work, { around }) =>
    eachRegion(work, (mask) => [rimThicknessMm(mask, work.subject.regions([around])[0])]),
})
