import { structures } from '../../atlas/atlas'
import { footprintOf, locator, type Place, sides } from '../../atlas/locate'
import type { Mask } from '../../image/volume'
import type { Anatomy } from '../../regions/definition'
import { eachRegion, measure, type Quantity } from '../measurement'
import type { Subject } from '../subject'

const locators = new WeakMap<Anatomy, ReturnType<typeof locator>>()

/** Null for an empty region, and for an exam that could not be fitted to the atlas. */
export function placeOf({ anatomy, note }: Subject, region: Mask): Place | null {
  const { atlas, toAtlas } = anatomy
  if (!atlas || !toAtlas) {
    note("The scan is not of a whole head, so the tumour's place is not known.")
    return null
  }
  const locate = locators.get(anatomy) ?? locator(atlas, toAtlas)
  locators.set(anatomy, locate)
  return locate(region)
}

const values: readonly (Quantity & { readonly of: (place: Place) => number })[] = [
  { name: 'side', title: 'side', levels: sides, of: ({ side }) => sides.indexOf(side) },
  {
    name: 'lobe',
    title: 'chief lobe',
    levels: structures,
    of: ({ chiefStructure }) => chiefStructure,
  },
  { name: 'left_share', title: 'share on the left', of: ({ leftShare }) => leftShare },
  ...structures.map((name, n) => ({
    name: `${name}_share`,
    title: `${name.replace('_', ' ')} share`,
    of: ({ shares }: Place) => shares[n],
  })),
  {
    name: 'ventricle_distance_mm',
    title: 'distance to the ventricles (mm)',
    of: ({ ventricleDistanceMm }) => ventricleDistanceMm,
  },
  {
    name: 'cortex_distance_mm',
    title: 'distance to the cortex (mm)',
    of: ({ cortexDistanceMm }) => cortexDistanceMm,
  },
  // MNI coordinates run to the right and to the front, and ours the other way.
  { name: 'mni_x_mm', title: 'centre, MNI x (mm)', of: ({ centreMm }) => -centreMm[0] },
  { name: 'mni_y_mm', title: 'centre, MNI y (mm)', of: ({ centreMm }) => -centreMm[1] },
  { name: 'mni_z_mm', title: 'centre, MNI z (mm)', of: ({ centreMm }) => centreMm[2] },
]

export const place = measure({
  id: 'place',
  version: 1,
  doc: 'Where each region lies in the Colin 27 atlas, which is model-labelled and fitted by an affine transform with the tumour masked out: its side, its chief lobe, its share in each lobe and deep structure, its distances to the ventricles and the cortex, and its centre.',
  params: {},
  needs: () => ['toAtlas'],
  quantities: () => values.map(({ name, title, levels }) => ({ name, title, levels })),
  measure: (work) => {
    const { toAtlas } = work.subject.anatomy
    const footprints: Record<string, number[]> = {}
    const measured = eachRegion(work, (mask, name) => {
      if (toAtlas) footprints[name] = footprintOf(mask, toAtlas)
      const found = placeOf(work.subject, mask)
      return values.map(({ of }) => (found ? of(found) : NaN))
    })
    return { ...measured, details: { footprints } }
  },
})
