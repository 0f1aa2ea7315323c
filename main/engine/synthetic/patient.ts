import type { Random } from '../statistics/random'
import type { LesionTraits } from './glioma'
import type { Scanner } from './scans'
import type { AnatomicalSequence } from './tissues'

/** What decides a synthetic cohort. */
export interface CohortSettings {
  /** The template that the cohort suits. */
  readonly template: string
  readonly patients: number
  /** Scales what is planted. At 0, the images say nothing of any outcome. */
  readonly effect: number
  readonly seed: number
}

export interface SyntheticVisit {
  readonly name: string
  readonly traits: LesionTraits
  /** Whether the true outline comes with the scans, or is held back for the segmenter. */
  readonly isOutlined: boolean
}

/** A patient before any image is made. */
export interface SyntheticPatient {
  readonly site: string
  readonly scanner: Scanner
  readonly sequences: readonly (AnatomicalSequence | 'dsc')[]
  readonly age: number
  readonly visits: readonly SyntheticVisit[]
  /** The patient's cells of the clinical sheet, by column. */
  readonly clinical: Readonly<Record<string, string | number>>
}

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(high, Math.max(low, value))

/** A ring-enhancing tumour of some usual size. */
export function usualTraits(random: Random): LesionTraits {
  const coreMl = clamp(18 * Math.exp(0.5 * random.normal()), 6, 42)
  return {
    coreMl,
    oedemaMl: clamp(13 * Math.sqrt(coreMl) * Math.exp(0.45 * random.normal()), 15, 110),
    rimMm: 3.2,
    enhances: true,
    grainMm: 4.5,
    heterogeneity: 1,
    vascularity: 1,
  }
}
