import type { Agreement } from '../engine/image/agreement'

/** One region of one exam. */
export interface ComparedRegion extends Agreement {
  readonly subject: string
  readonly region: string
}

/** One region over all the exams. */
export interface RegionAgreement {
  readonly region: string
  readonly exams: number
  readonly meanDice: number
  readonly medianDice: number
  readonly worstDice: number
  /** Over the exams that have a distance; null where none has. */
  readonly medianHausdorff95Mm: number | null
  /** The second reader's volume minus the first's. */
  readonly meanVolumeDifferenceMl: number
}

export interface MaskComparison {
  readonly rows: readonly ComparedRegion[]
  readonly summary: readonly RegionAgreement[]
  /** The rows as CSV or JSON, unless they were written to a file. */
  readonly text: string
}

/** The name shown for the unnamed reader. */
export const unnamedReader = 'main'
