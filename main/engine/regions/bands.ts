import * as z from 'zod'
import { dilate, erode } from '../image/morphology'
import { regionKind, regionName, type Scene } from './definition'
import { subtract } from './sets'

const params = {
  of: regionName.describe('The region whose outline is followed.'),
  width: z.number().positive().max(200).describe('How far the band reaches from the outline.'),
  unit: z
    .enum(['mm', 'depth'])
    .default('mm')
    .describe("With depth, the width is a fraction of a region's greatest depth."),
  depthOf: regionName.optional().describe('Whose depth, if not that of the region followed.'),
}

type Band = z.output<z.ZodObject<typeof params>>

function widthMm({ greatestDepthMm }: Scene, { of, width, unit, depthOf = of }: Band): number {
  return unit === 'mm' ? width : width * greatestDepthMm(depthOf)
}

const sources = ({ of, depthOf }: Band): (string | undefined)[] => [of, depthOf]

export const ring = regionKind({
  id: 'ring',
  doc: 'A band just outside a region. Keep it within the brain, or it will take in skull and air.',
  params,
  sources,
  compute: (scene, band) => {
    const region = scene.region(band.of)
    return subtract(dilate(region, widthMm(scene, band)), region)
  },
})

export const rim = regionKind({
  id: 'rim',
  doc: 'A band just inside a region.',
  params,
  sources,
  compute: (scene, band) => {
    const region = scene.region(band.of)
    return subtract(region, erode(region, widthMm(scene, band)))
  },
})

export const border = regionKind({
  id: 'border',
  doc: "A band on both sides of a region's outline: its ring and its rim together.",
  params,
  sources,
  compute: (scene, band) => {
    const region = scene.region(band.of)
    const reachMm = widthMm(scene, band)
    return subtract(dilate(region, reachMm), erode(region, reachMm))
  },
})
