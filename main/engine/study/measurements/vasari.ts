import { type Structure, structures } from '../../atlas/atlas'
import type { Place } from '../../atlas/locate'
import { volumeMl } from '../../brain/outline'
import { boundingBox, crop } from '../../image/box'
import { resampleNearest } from '../../image/nearest'
import type { Mask } from '../../image/volume'
import { regionName } from '../../regions/definition'
import { intersect, subtract, unite } from '../../regions/sets'
import { lesionsOf } from '../../tumour/lesions'
import { rimThicknessMm } from '../../tumour/rim'
import { eachRegion, measure } from '../measurement'
import { placeOf } from './place'

/** What the features are read from. A place is null where its part is empty. */
interface Tumour {
  readonly wholeMl: number
  readonly ml: Readonly<Record<Part, number>>
  readonly places: Readonly<Record<Located, Place | null>>
  readonly isLocated: boolean
  readonly rimMm: number
  readonly lesions: number
  /** Whether one lesion holds several pieces of core with enhancement in them. */
  readonly hasSatellites: boolean
}
type Part = 'enhancing' | 'necrosis' | 'oedema'
type Located = 'core' | 'enhancing' | 'oedema'

interface Feature {
  readonly name: string
  readonly levels: readonly string[]
  /** One of the levels, or null if it cannot be determined. */
  readonly of: (tumour: Tumour) => string | null
}

/** VASARI's bands, each with the percentage at which it ends. */
const bands = {
  none: 0,
  'up to 5%': 5,
  '6 to 33%': 33,
  '34 to 67%': 67,
  '68 to 95%': 95,
  'over 95%': 100,
}

/** The fit of the atlas and the thickness of the falx leave the midline uncertain by this much. */
const acrossMm = 5
const [leastLesionMl, leastSatelliteMl, leastInvadedMl] = [0.5, 0.1, 0.5]
const [thickRimMm, solidShare] = [3, 0.95]
const deepWhiteMatter: readonly Structure[] = ['corpus_callosum', 'internal_capsule', 'brainstem']

const proportion = (name: string, part: Part): Feature => ({
  name,
  levels: Object.keys(bands),
  of: ({ ml, wholeMl }) =>
    Object.entries(bands).find(([, end]) => (100 * ml[part]) / wholeMl <= end + 1e-9)?.[0] ?? null,
})

const answer = (name: string, holds: (tumour: Tumour) => boolean | null): Feature => ({
  name,
  levels: ['no', 'yes'],
  of: (tumour) => {
    const found = holds(tumour)
    return found === null ? null : found ? 'yes' : 'no'
  },
})

const located = (
  name: string,
  part: Located,
  holds: (place: Place, tumour: Tumour) => boolean,
): Feature =>
  answer(name, (tumour) => {
    const own = tumour.places[part]
    return tumour.isLocated ? own !== null && holds(own, tumour) : null
  })

const crosses = ({ acrossMidlineMm }: Place): boolean => acrossMidlineMm > acrossMm

const features: readonly Feature[] = [
  {
    name: 'f1_location',
    levels: structures,
    of: ({ places: { core, oedema } }) => {
      const own = core ?? oedema
      return own && structures[own.chiefStructure]
    },
  },
  {
    name: 'f2_side_of_centre',
    levels: ['left', 'right', 'centre'],
    of: ({ places: { core, oedema } }) => {
      const leftMm = (core ?? oedema)?.centreMm[0]
      if (leftMm === undefined) return null
      return Math.abs(leftMm) <= acrossMm ? 'centre' : leftMm > 0 ? 'left' : 'right'
    },
  },
  proportion('f5_proportion_enhancing', 'enhancing'),
  proportion('f7_proportion_necrosis', 'necrosis'),
  answer('f9_multifocal', ({ lesions }) => lesions > 1),
  {
    name: 'f11_enhancing_margin',
    levels: ['none', 'thin', 'thick', 'solid'],
    of: ({ ml: { enhancing, necrosis }, rimMm }) => {
      if (enhancing === 0) return 'none'
      if (enhancing > solidShare * (enhancing + necrosis)) return 'solid'
      return rimMm < thickRimMm ? 'thin' : 'thick'
    },
  },
  proportion('f14_proportion_oedema', 'oedema'),
  located('f15_oedema_crosses_midline', 'oedema', crosses),
  located('f19_ependymal_contact', 'core', ({ ventricleDistanceMm }) => ventricleDistanceMm === 0),
  located('f20_cortical_involvement', 'core', ({ cortexDistanceMm }) => cortexDistanceMm === 0),
  located('f21_deep_white_matter', 'core', ({ shares }, { ml }) =>
    deepWhiteMatter.some(
      (name) => shares[structures.indexOf(name)] * (ml.enhancing + ml.necrosis) >= leastInvadedMl,
    ),
  ),
  located('f23_enhancement_crosses_midline', 'enhancing', crosses),
  answer('f24_satellites', ({ hasSatellites }) => hasSatellites),
]

/** The part of a cropped mask that lies in a region of the whole exam. */
const within = (cropped: Mask, region: Mask): Mask =>
  intersect(cropped, resampleNearest(region, cropped.grid))

export const vasari = measure({
  id: 'vasari',
  version: 1,
  doc: 'The VASARI features that follow from a mask and the atlas, for each region taken as the whole abnormality. They are rules applied to outlines, not the reading of a radiologist.',
  params: {
    enhancing: regionName.default('enhancing').describe('The region of enhancing tumour.'),
    necrosis: regionName
      .default('necrosis')
      .describe('The region of necrosis. The rest is oedema.'),
  },
  sources: ({ enhancing, necrosis }) => [enhancing, necrosis],
  needs: () => ['toAtlas'],
  quantities: () =>
    features.map(({ name, levels }) => ({
      name: `vasari_${name}`,
      title: `VASARI F${name.slice(1).replaceAll('_', ' ')}`,
      levels,
    })),
  measure: (work, params) =>
    eachRegion(work, (region) => {
      const { subject } = work
      const box = boundingBox(region)
      if (!box) return features.map(() => NaN)
      const whole = crop(region, box)
      const [enhancing, necrosis] = subject
        .regions([params.enhancing, params.necrosis])
        .map((mask) => intersect(crop(mask, box), whole))
      const core = unite(enhancing, necrosis)
      const oedema = subtract(whole, core)
      const lesions = lesionsOf(whole, leastLesionMl)
      const tumour: Tumour = {
        wholeMl: volumeMl(whole),
        ml: {
          enhancing: volumeMl(enhancing),
          necrosis: volumeMl(necrosis),
          oedema: volumeMl(oedema),
        },
        places: {
          core: placeOf(subject, core),
          enhancing: placeOf(subject, enhancing),
          oedema: placeOf(subject, oedema),
        },
        isLocated: Boolean(subject.anatomy.toAtlas),
        rimMm: rimThicknessMm(enhancing, necrosis),
        lesions: lesions.length,
        hasSatellites: lesions.some(
          ({ mask }) =>
            lesionsOf(within(mask, core), leastSatelliteMl).filter(
              (piece) => volumeMl(within(piece.mask, enhancing)) > 0,
            ).length > 1,
        ),
      }
      return features.map(({ levels, of }) => {
        const level = of(tumour)
        return level === null ? NaN : levels.indexOf(level)
      })
    }),
})
