import { normalQuantile } from '../statistics/normal'
import { Random } from '../statistics/random'
import type { LesionTraits } from './glioma'
import {
  clamp,
  type CohortSettings,
  type SyntheticPatient,
  type SyntheticVisit,
  usualTraits,
} from './patient'
import { between, weightedChoice } from './random-choices'
import type { Scanner } from './scans'
import { anatomicalSequences } from './tissues'

// The demo's cohort. docs/demo.md says what is planted in it.

export const twoSitePatients = 80

const scanners = {
  'site-a': { spacingMm: [1.2, 1.2, 2.4], gain: 420, noise: 0.03, shading: 0.09, contrast: 1 },
  'site-b': { spacingMm: [1.1, 1.1, 3], gain: 170, noise: 0.045, shading: 0.03, contrast: 0.92 },
} as const satisfies Record<string, Scanner>

/** Aggressiveness is in standard deviations, and age in decades. */
export const hazardRatios = { aggressiveness: 3, age: 1.3, biopsy: 1.4, methylated: 0.7 }

/** Of a patient of 60 with average aggressiveness, a resection and unmethylated MGMT. */
const medianSurvivalMonths = 13
const weibullShape = 1.6
/** A tumour that is less aggressive than this hardly enhances. That is one in ten. */
const leastToEnhance = -1.28
const followUpMonth = 3
/** One baseline exam in so many comes with no outline. */
const unoutlinedEvery = 6

/** An external validation needs five patients, and training needs more. */
function patientsAtSiteB(patients: number): number {
  return patients < 12 ? 0 : Math.max(5, Math.round(0.375 * patients))
}

/**
 * Three uniform numbers for a patient, from Richtmyer's low-discrepancy sequence with a random start.
 * Any run of patients covers all combinations evenly, so that even a small cohort shows about the
 * effect that was planted, whatever the seed.
 */
function evenlySpread(seed: number, index: number): number[] {
  const start = new Random(seed).fork('start')
  return [3, 13, 2].map((prime) =>
    clamp((start.uniform() + index * Math.sqrt(prime)) % 1, 0.005, 0.995),
  )
}

function traitsOf(aggressiveness: number, random: Random): LesionTraits {
  const usual = usualTraits(random)
  const enhances = aggressiveness > leastToEnhance
  return {
    ...usual,
    enhances,
    oedemaMl: usual.oedemaMl * (enhances ? 1 : 0.5),
    rimMm: usual.rimMm * Math.exp(0.4 * aggressiveness + 0.06 * random.normal()),
    vascularity: Math.exp(0.2 * aggressiveness + 0.05 * random.normal()),
    heterogeneity: Math.exp(0.2 * aggressiveness + 0.08 * random.normal()),
  }
}

/** After a biopsy and treatment, the same tumour has grown or shrunk. */
function followUp(traits: LesionTraits, aggressiveness: number, random: Random): SyntheticVisit {
  const growth = clamp(Math.exp(0.1 + 0.35 * aggressiveness + 0.4 * random.normal()), 0.3, 2)
  return {
    name: `month ${followUpMonth}`,
    traits: { ...traits, coreMl: growth * traits.coreMl, oedemaMl: growth * traits.oedemaMl },
    isOutlined: false,
  }
}

export interface TwoSitePatient extends SyntheticPatient {
  /** What is hidden from the clinical sheet. */
  readonly aggressiveness: number
}

export function twoSitePatient(
  { patients, effect, seed }: CohortSettings,
  index: number,
  random: Random,
): TwoSitePatient {
  const [ofTumour, ofSurvival, ofAge] = evenlySpread(seed, index)
  const aggressiveness = normalQuantile(ofTumour)
  const age = Math.round(60 + 10 * normalQuantile(ofAge))
  const traits = traitsOf(aggressiveness, random.fork('tumour'))
  const surgery = weightedChoice(random, { 'gross total': 0.5, subtotal: 0.38, biopsy: 0.12 })
  const isMethylated = random.uniform() < 0.42
  const hazard =
    hazardRatios.aggressiveness ** (effect * aggressiveness) *
    hazardRatios.age ** ((age - 60) / 10) *
    (surgery === 'biopsy' ? hazardRatios.biopsy : 1) *
    (isMethylated ? hazardRatios.methylated : 1)
  const monthsToDeath =
    medianSurvivalMonths * (-Math.log2(ofSurvival) / hazard) ** (1 / weibullShape)
  const monthsFollowed = between(random, 12, 54)
  const months = Math.min(monthsToDeath, monthsFollowed)
  const site = index < patients - patientsAtSiteB(patients) ? 'site-a' : 'site-b'
  // Only a tumour that was not resected is followed up, since no surgical cavity is simulated.
  const isFollowedUp = surgery === 'biopsy' && months > followUpMonth
  const performance = 85 - 0.4 * (age - 60) + 11 * random.normal()
  return {
    site,
    scanner: scanners[site],
    sequences: anatomicalSequences,
    age,
    aggressiveness,
    visits: [
      { name: 'baseline', traits, isOutlined: index % unoutlinedEvery !== 0 },
      ...(isFollowedUp ? [followUp(traits, aggressiveness, random.fork('follow-up'))] : []),
    ],
    clinical: {
      Age: age,
      Sex: weightedChoice(random, { M: 0.6, F: 0.4 }),
      KPS: random.uniform() < 0.08 ? '' : clamp(10 * Math.round(performance / 10), 50, 100),
      Surgery: surgery,
      IDH: random.uniform() < (traits.enhances ? 0.1 : 0.85) ? 'mutant' : 'wildtype',
      MGMT: random.uniform() < 0.12 ? 'unknown' : isMethylated ? 'methylated' : 'unmethylated',
      'Overall survival (days)': Math.ceil((months * 365.25) / 12),
      'Vital status': monthsToDeath <= monthsFollowed ? 'Dead' : 'Alive',
    },
  }
}
