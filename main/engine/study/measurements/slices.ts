import * as z from 'zod'
import { rangeOf } from '../../filters/descriptors/grey-levels'
import { boundingBox, type Box, boxGrid } from '../../image/box'
import { indexToWorld } from '../../image/geometry'
import { resampleNearest } from '../../image/nearest'
import { canonicalGrid, orient } from '../../image/orient'
import { resample } from '../../image/resample'
import { type Grid, type Mask, vec3, type Volume } from '../../image/volume'
import type { Anatomy } from '../../regions/definition'
import { countInside } from '../../regions/sets'
import { measurement, type View, type Work } from '../measurement'
import { featureQuantities } from './volume'

const params = {
  count: z
    .int()
    .min(1)
    .max(25)
    .refine((count) => count % 2 === 1, 'Give an odd number, so that there is a middle slice.')
    .default(1)
    .describe('The number of slices, centred on the slice with the most tumour.'),
  gapMm: z
    .number()
    .positive()
    .default(5)
    .describe('The distance between these slices. It is rounded to a whole number of slices.'),
  combine: z
    .enum(['maximum', 'mean'])
    .default('maximum')
    .describe("How the slices' values are combined. Missing values are skipped."),
  field: z
    .strictObject({
      pixels: z.int().min(16).max(2048).describe('The width and height.'),
      spacingMm: z.number().min(0.1).max(10).describe('The size of a pixel.'),
    })
    .optional()
    .describe('Resamples each slice on to a square centred on the brain, however it was cropped.'),
  rescaleTo: z
    .number()
    .positive()
    .optional()
    .describe("Maps each slice's lowest value to 0 and its highest to this."),
}

type Params = z.output<z.ZodObject<typeof params>>

/**
 * The axial slice with the most mask voxels; the lowest if several tie. The mask must be on its
 * canonical grid.
 */
export function fullestAxialSlice({ grid, voxels }: Mask): number {
  const area = grid.size[0] * grid.size[1]
  const counts = new Int32Array(grid.size[2])
  for (let z = 0; z < counts.length; z++)
    counts[z] = countInside({ voxels: voxels.subarray(z * area, (z + 1) * area) })
  return counts.indexOf(Math.max(...counts))
}

export function axialSliceGrid(canonical: Grid, z: number): Grid {
  return boxGrid(canonical, { start: [0, 0, z], size: [canonical.size[0], canonical.size[1], 1] })
}

function fieldGrid(slice: Grid, brain: Box, field: NonNullable<Params['field']>): Grid {
  const reachMm = ((field.pixels - 1) * field.spacingMm) / 2
  const corner = vec3((axis) =>
    axis < 2 ? brain.start[axis] + (brain.size[axis] - 1) / 2 - reachMm / slice.spacingMm[axis] : 0,
  )
  return {
    size: [field.pixels, field.pixels, 1],
    spacingMm: [field.spacingMm, field.spacingMm, slice.spacingMm[2]],
    originMm: indexToWorld(slice, corner),
    direction: slice.direction,
  }
}

function sliceGrids({ subject }: Work<Volume>, { count, gapMm }: Params): Grid[] {
  const canonical = canonicalGrid(subject.anatomy.segmentation.grid)
  const middle = fullestAxialSlice(orient(subject.tumour()))
  const step = Math.max(1, Math.round(gapMm / canonical.spacingMm[2]))
  return Array.from({ length: count }, (_, n) => middle + (n - (count - 1) / 2) * step)
    .filter((z) => z >= 0 && z < canonical.size[2])
    .map((z) => axialSliceGrid(canonical, z))
}

function anatomyOn(grid: Grid, anatomy: Anatomy): Anatomy {
  const { segmentation, brain } = anatomy
  const layers = segmentation.layers.map(
    (voxels) => resampleNearest({ grid: segmentation.grid, voxels }, grid).voxels,
  )
  return {
    ...anatomy,
    segmentation: { ...segmentation, grid, layers },
    brain: brain && resampleNearest(brain, grid),
    scanOf: (sequence) => {
      const scan = anatomy.scanOf?.(sequence)
      return scan && resampleNearest(scan, grid)
    },
  }
}

function rescale({ grid, voxels }: Volume, highest: number): Volume {
  const [low, high] = rangeOf(voxels)
  const scale = high > low ? highest / (high - low) : 0
  return { grid, voxels: new Float64Array(voxels).map((value) => (value - low) * scale) }
}

function sliceViews(work: Work<Volume>, settings: Params): View[] {
  const { subject, scan, regions } = work
  const { field } = settings
  const brainBox = field && subject.anatomy.brain && boundingBox(orient(subject.anatomy.brain))
  return sliceGrids(work, settings).map((slice) => {
    // The slice is cut out first, so that the file's axis order cannot affect rounding.
    let anatomy = anatomyOn(slice, subject.anatomy)
    let image = resampleNearest(scan, slice)
    if (field && brainBox) {
      const grid = fieldGrid(slice, brainBox, field)
      anatomy = anatomyOn(grid, anatomy)
      image = resample(image, grid, 'linear')
    }
    return {
      image: settings.rescaleTo && !work.keepsUnits ? rescale(image, settings.rescaleTo) : image,
      masks: subject.regionsOf(anatomy, regions),
      brain: anatomy.brain ?? null,
    }
  })
}

export const slices = measurement({
  id: 'slices',
  version: 1,
  doc: 'The features of the axial slice with most tumour, alone or with its neighbours. Regions are derived within each slice.',
  reads: 'image',
  measuresShape: true,
  params,
  merge: ({ combine }) => combine,
  needs: ({ field }) => (field ? ['brain'] : []),
  quantities: (_, features) => featureQuantities(features),
  views: sliceViews,
  measure: (work, settings) => ({ rows: sliceViews(work, settings).map(work.extract) }),
})
