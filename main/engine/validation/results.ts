import type { Explanation } from '../learning/explain'
import type { SurvivalStep } from '../survival/kaplan-meier'
import type { LogRank } from '../survival/log-rank'
import type { Mixture } from '../survival/mixture'
import type { AnalysisSettings } from './settings'
import type {
  Comparison,
  Difference,
  Estimate,
  ForecastScores,
  Metric,
  Scores,
  SiteScores,
} from './scoring/scores'
import type { WrittenModel } from './formula/nomogram'
import type {
  CohortContributions,
  GroupedScores,
  HeldOutRatios,
  Reliability,
  SampleSize,
} from './result-parts'

/** One column of a feature for figures, by sample: the mean of its rows, null where all are missing. */
export interface FeatureValues {
  readonly name: string
  readonly values: readonly (number | null)[]
}

/** Every "by sample" list in the results is in the order of `Cohort.samples`. */
export interface Sample {
  readonly id: string
  readonly patient: string
  /** An index into `Cohort.classes`. */
  readonly label?: number
  readonly days?: number
  readonly event?: boolean
}

export interface Cohort {
  readonly kind: 'classes' | 'survival'
  /** With two, the second is the positive one. Empty for survival. */
  readonly classes: readonly string[]
  /** How many patients have each class. */
  readonly classPatients: readonly number[]
  readonly patients: number
  /** Patients with an event, where survival is known. */
  readonly events: number | null
  readonly rows: number
  readonly features: number
  readonly covariates: readonly string[]
  readonly sites: readonly string[]
  readonly samples: readonly Sample[]
}

/** Out-of-fold predictions by sample, averaged over repeats; null for one that was never held out. */
export interface OutOfFold {
  /** A probability for each class, or one risk: its percentile, 0 to 1, among the training patients. */
  readonly scores: readonly (readonly number[] | null)[]
  /** The class given by the mean probabilities at the mean threshold. Absent for survival. */
  readonly predicted?: readonly (number | null)[]
  /** The share of repeats in which the class was right. Empty for survival. */
  readonly correct: readonly (number | null)[]
}

export interface Spread {
  readonly mean: number
  readonly sd: number
  /** The 2.5th and 97.5th percentiles. */
  readonly low: number
  readonly high: number
}

/** How one procedure did on patients it had not seen. */
export interface Evaluation {
  readonly name: string
  readonly scores: Scores
  /** The AUC or C-index of each repeat, and their spread where there are several. */
  readonly repeats: readonly number[]
  readonly spread: Spread | null
  readonly outOfFold: OutOfFold
}

/**
 * The held-out scores at each value of a tuned parameter. The other parameters are chosen in inner
 * folds.
 */
export interface Sweep {
  readonly entry: string
  readonly parameter: string
  readonly points: readonly {
    readonly value: number | string | boolean
    readonly discrimination: number | null
    readonly accuracy: number | null
    /** The share of folds whose inner folds chose this value. */
    readonly chosen: number
  }[]
}

export interface Stability {
  /** Nogueira's index: 1 where every fold selects the same features, near 0 for random choice. */
  readonly index: number | null
  readonly meanSelected: number
  /** The features most often selected, with the share of folds. */
  readonly features: readonly { readonly name: string; readonly share: number }[]
}

/** One model on one arm. */
export interface CandidateResult extends Evaluation {
  readonly arm: string
  readonly model: string
  /** The share of folds in which it was, or was part of, the headline's model. */
  readonly chosen: number
  readonly sweeps: readonly Sweep[]
  readonly stability: Stability
}

export interface BaselineResult extends Evaluation {
  /** The main result minus this baseline's score. */
  readonly gain: Comparison
}

export interface RiskGroups {
  readonly groups: readonly {
    readonly name: string
    readonly patients: number
    readonly medianDays: number | null
    readonly steps: readonly SurvivalStep[]
    /** At each of `tickDays`. */
    readonly atRisk: readonly number[]
  }[]
  readonly tickDays: readonly number[]
  readonly logRank: LogRank
}

/** Everything from one validation scheme. All of it is on the same folds. */
export interface Validation {
  readonly scheme: string
  readonly description: string
  readonly folds: number
  /** The variance behind each interval was multiplied by this, because the folds train on each other. */
  readonly varianceInflation?: number
  /** By sample: the folds, numbered from 1 within each repeat, that held it out. */
  readonly heldOutIn: readonly (readonly number[])[]
  /** The whole procedure, with its choice or vote among arms and models. */
  readonly overall: Evaluation
  /** Each arm with its choice or vote among the models. */
  readonly arms: readonly Evaluation[]
  readonly candidates: readonly CandidateResult[]
  readonly baselines: readonly BaselineResult[]
  /** Between arms, between the arms of each model, and between the models of each arm. */
  readonly comparisons: readonly Comparison[]
  /** Features that most folds select in more than one arm. */
  readonly sharedFeatures: readonly { readonly name: string; readonly arms: readonly string[] }[]
  /** Kaplan-Meier curves of the out-of-fold predicted classes or risk halves, where survival is known. */
  readonly riskGroups: RiskGroups | null
  /** The whole procedure within each site, where the patients have one. */
  readonly sites?: SiteScores
}

export interface Ranking {
  readonly selector: string
  /**
   * In the selector's order, best first. The selector's `doc` says what a score is. A long ranking
   * keeps only its top and bottom.
   */
  readonly features: readonly {
    readonly name: string
    readonly rank: number
    readonly score: number
  }[]
  /**
   * For a selector that ranks all features: each arm that is a subset of this one, with the root of
   * the sum of its features' squared scores.
   */
  readonly groups: readonly { readonly name: string; readonly score: number }[]
}

/**
 * One model on one arm, fitted to all patients. It describes the fit, and says nothing about
 * performance.
 */
export interface FitDescription {
  readonly arm: string
  readonly model: string
  readonly inFinalModel: boolean
  readonly tuned: readonly {
    readonly entry: string
    readonly parameter: string
    readonly value: number | string | boolean
  }[]
  readonly selected: readonly string[]
  readonly rankings: readonly Ranking[]
  readonly explanation: Explanation
  /** For a Cox learner: a small p means that the column's hazard ratio changes with time. */
  readonly proportionalHazards: readonly { readonly name: string; readonly p: number }[]
  /** For two classes. */
  readonly threshold?: number
}

/** A LASSO regression on the covariates and at most ten features: a model that can be written down. */
export interface Signature {
  readonly arm: string
  /** The held-out AUC or C-index of signatures fitted in the folds of the first validation. */
  readonly discrimination: Estimate
  /**
   * The features of the fit to all patients, each with the share of folds that also selected it.
   */
  readonly features: readonly { readonly name: string; readonly share: number }[]
  /** Its `weights`, or for survival its `hazardRatios`. */
  readonly explanation: Explanation
  /** Absent where it has too many inputs to write down, as after principal components. */
  readonly formula?: WrittenModel
  /** From the held-out predictions, as `discrimination` is. */
  readonly calibration?: readonly Pick<
    ForecastScores,
    'class' | 'day' | 'observed' | 'predicted' | 'slope' | 'brier'
  >[]
}

/** Of two classes, the positive one is predicted where its probability is above the threshold. */
export interface Threshold {
  /** The final model's threshold. */
  readonly value: number
  /** How it is chosen, in words that follow "The threshold is". */
  readonly rule: string
  /** The threshold that each fold of the first validation chose from its own training patients. */
  readonly folds: readonly number[]
}

export interface Subgroup {
  readonly variable: string
  readonly level: string
  readonly cohort: Cohort
  /** The whole cohort's out-of-fold predictions, scored on these patients. */
  readonly wholeCohortModel: Estimate | null
  /** The first scheme repeated on these patients alone; null, with a warning, where they are too few. */
  readonly validation: Validation | null
  readonly fits: readonly FitDescription[]
}

/** Where no model can be fitted, there are no terms, tests or concordance, and the notes say why. */
export interface HazardRatios {
  readonly name: string
  readonly terms: readonly {
    readonly name: string
    readonly hazardRatio: Estimate
    readonly p: number
    /** A small value means that the hazard ratio changes with time. A shrunken term has none. */
    readonly proportionalHazardsP: number | null
    /**
     * For a level, its own patients and events. For a numeric covariate, those of the whole table.
     */
    readonly patients?: number
    readonly events?: number
    /** Whether a weak prior shrank it, because it rests on few events or would be infinite. */
    readonly isShrunk?: boolean
  }[]
  readonly proportionalHazardsP?: number
  /** The tests of all terms at once, as χ² on `df` degrees of freedom. */
  readonly tests?: {
    readonly likelihoodRatio: number
    readonly wald: number
    readonly score: number
    readonly df: number
  }
  /**
   * The apparent C-index, in the patients that this Cox model was fitted to. It is not validated.
   */
  readonly concordance?: { readonly value: number; readonly standardError: number }
  readonly patients: number
  readonly events?: number
  readonly notes?: readonly string[]
}

export interface SurvivalCut {
  readonly cutDays: number
  readonly method: 'given' | 'mixture'
  /** How the cut was found, for the methods section. */
  readonly description: string
  readonly mixture: Mixture | null
  /** The times of all events, for the histogram. */
  readonly eventDays: readonly number[]
  /** Patients censored before the cut, whose class is unknown. */
  readonly excludedPatients: number
}

export interface Audit {
  /** Says that the figure is biased, and why. */
  readonly description: string
  readonly biased: number
  readonly honest: number
  readonly candidates: readonly {
    readonly arm: string
    readonly model: string
    readonly biased: number
    readonly honest: number
    readonly biasedAccuracy: number | null
    readonly honestAccuracy: number | null
  }[]
}

export interface Headline extends Estimate {
  readonly metric: Metric
}

/** `adds` is a gain that is clearly 0.01 or more. `negligible` is one that is clearly above 0, but under 0.01. */
export type AddedValue = 'adds' | 'negligible' | 'unproven'

/**
 * Compares a regression on the covariates, volume and site with the model that has those variables
 * and the features.
 */
export interface ReferenceComparison {
  /** If there are none, the reference is chance. */
  readonly variables: readonly string[]
  /** The acquisition that predicted the outcome among a fold's training patients, with the share of folds. */
  readonly acquisition: readonly { readonly name: string; readonly share: number }[]
  /** The index of the validation whose folds were used. */
  readonly validation: number
  /** Whether any fold added the feature score to the reference's score, instead of fitting them together. */
  readonly isSummed?: boolean
  readonly alone: Estimate
  readonly withFeatures: Estimate
  readonly gain: Difference
}

/**
 * The contents of results.json: plain data with no NaN, from which every figure can be drawn.
 * Stored results of method 1 lack the optional parts.
 */
export interface Results {
  readonly format: 1
  /** The version of the methods behind the intervals, tests and verdict. 1 where absent. */
  readonly method?: number
  readonly headline: Headline
  readonly baselines: readonly (Headline & { readonly name: string })[]
  readonly addedValue?: AddedValue
  readonly reference?: ReferenceComparison
  /** Whether the features added anything, in words. */
  readonly verdict: string
  readonly warnings: readonly string[]
  readonly seed: number
  /** With the default models filled in. */
  readonly settings: AnalysisSettings
  readonly cohort: Cohort
  readonly arms: readonly { readonly name: string; readonly features: number }[]
  /** The first gives the headline. */
  readonly validations: readonly Validation[]
  readonly fits: readonly FitDescription[]
  readonly threshold?: Threshold
  /** The first validation's decisions and calibration, in all patients. */
  readonly forecasts?: readonly ForecastScores[]
  /** The same, with its discrimination, in each subgroup and each level of a categorical covariate. */
  readonly groups?: readonly GroupedScores[]
  /** The final model's own formula, if that model is a single short regression. */
  readonly formula?: WrittenModel
  readonly signature?: Signature
  readonly scoreRatios?: readonly HeldOutRatios[]
  readonly contributions?: CohortContributions
  /** Empty without replicates. */
  readonly reliability?: readonly Reliability[]
  readonly sampleSize?: SampleSize
  /** The fall in held-out AUC or C-index when a feature's values are swapped for other patients'. */
  readonly importance: readonly { readonly name: string; readonly drop: number }[]
  /** For scatter plots: the features of most permutation importance, then those of the signature. */
  readonly featureValues: readonly FeatureValues[]
  /** For survival: a Cox model of the covariates. */
  readonly hazardRatios: readonly HazardRatios[]
  readonly survivalCut: SurvivalCut | null
  readonly subgroups: readonly Subgroup[]
  readonly permutationTest: {
    readonly observed: number
    readonly permuted: readonly number[]
    readonly p: number
  } | null
  readonly audit: Audit | null
}
