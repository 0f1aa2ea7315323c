import type { Contributions } from '../learning/contributions'
import type { PatientsNeeded } from '../statistics/riley'
import type { Estimate, GroupScores } from './scoring/scores'

// The parts of the results that answer a reviewer's usual questions.

/** An odds ratio or a hazard ratio, with Wald's interval and p-value. */
export interface Ratio extends Estimate {
  readonly p: number
  /** Whether a weak prior shrank it, because it rests on few events or would be infinite. */
  readonly isShrunk: boolean
}

/** The ratio for one standard deviation of a feature score, alone and beside the covariates. */
export interface ScoreRatio {
  /** The class, which is compared with all the others. Null for survival. */
  readonly class: string | null
  /**
   * `patients` have a score and every numeric covariate. `events` counts those of them with the
   * class or an event.
   */
  readonly patients: number
  readonly events: number
  readonly unadjusted: Ratio | null
  /** Null without covariates. */
  readonly adjusted: Ratio | null
  /** Each covariate's ratio in a regression of its own, and in the adjusted regression. */
  readonly covariates: readonly {
    readonly name: string
    readonly unadjusted: Ratio | null
    readonly adjusted: Ratio | null
  }[]
  /** Adjusted also for the volume and the site. Null where there is neither. */
  readonly fullyAdjusted: { readonly variables: readonly string[]; readonly ratio: Ratio } | null
}

export interface HeldOutRatios {
  readonly of: 'model' | 'signature'
  /** The share of folds in which features moved the score. The other folds give no score. */
  readonly foldsWithFeatures: number
  /** The variance of the score's ratios was multiplied by this, because the folds train on each other. */
  readonly varianceInflation: number
  readonly ratios: readonly ScoreRatio[]
}

export interface GroupedScores {
  readonly variable: string
  readonly groups: readonly GroupScores[]
}

/** How far each column of the final model moves the score of each of its training samples. */
export interface CohortContributions {
  /**
   * Voting models have different scales, so each contribution is then a `share` of its model's
   * total.
   */
  readonly scale: Contributions['scale'] | 'share'
  /** Indices into `Cohort.samples`. A large cohort has an evenly spaced selection. */
  readonly samples: readonly number[]
  /** How many columns the model reads. */
  readonly columns: number
  /** One for survival or for the positive class, and otherwise one for each class. */
  readonly outcomes: readonly {
    readonly class: string | null
    /** The largest first. */
    readonly features: readonly {
      readonly name: string
      /** The mean absolute contribution. */
      readonly size: number
      /**
       * Both lists are by sample. A percentile, from 0 to 1, ranks the sample's value of the
       * feature in the cohort.
       */
      readonly contributions: readonly number[]
      readonly percentiles: readonly number[]
    }[]
  }[]
}

/** Riley's criteria for developing a regression on all the candidates, at this cohort's frequency of the outcome. */
export interface SampleSize {
  /** Before any selection: 1 for a number, and 1 for each level of a category but the first. */
  readonly parameters: { readonly features: number; readonly covariates: number }
  /** By class. Empty for survival. */
  readonly shares: readonly number[]
  readonly followUp: {
    readonly eventsPerYear: number
    readonly meanYears: number
    readonly day: number
  } | null
  readonly scenarios: readonly {
    /** `conventional` is 15% of the highest possible R². `held-out` is the R² that the headline implies. */
    readonly basis: 'conventional' | 'held-out'
    readonly rSquared: number
    readonly highestRSquared: number
    readonly patients: PatientsNeeded
    /**
     * For survival: the risk of an event by `followUp.day`, with the interval that the needed
     * patients would give.
     */
    readonly risk: Estimate | null
    /** The most candidate parameters for which this cohort meets the criteria of shrinkage and optimism. */
    readonly supportedParameters: number
  }[]
}

/** How well the features repeat under one kind of change to the masks. */
export interface Reliability {
  readonly source: 'readers' | 'perturbed masks'
  /** The number of masks for each patient, including the main one. */
  readonly masks: number
  readonly features: readonly {
    readonly name: string
    /** The number of patients with a value from every mask. */
    readonly patients: number
    /** ICC(2,1) and ICC(3,1). Null where the feature does not vary, or has too few patients. */
    readonly agreement: Estimate | null
    readonly consistency: Estimate | null
  }[]
}
