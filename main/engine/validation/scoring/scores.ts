export type Metric = 'auc' | 'c-index'

/** A value with its 95% interval. */
export interface Estimate {
  readonly value: number
  readonly low: number
  readonly high: number
}

/** One class against the rest. A measure is null where it is undefined, as 0/0 is. */
export interface ClassScores {
  readonly name: string
  readonly auc: Estimate | null
  readonly accuracy: Estimate | null
  readonly sensitivity: Estimate | null
  readonly specificity: Estimate | null
  readonly precision: Estimate | null
  readonly f: Estimate | null
  /**
   * [1 − specificity, sensitivity], from (0, 0) to (1, 1). Its area is the AUC, unless the folds
   * are small. The curve then pools the folds with the same class counts, and the AUC does not.
   */
  readonly roc: readonly (readonly [number, number])[]
  readonly calibration: Calibration
  readonly decisionCurve: readonly NetBenefit[]
}

export interface Calibration {
  /** Groups of equal size, by predicted probability. */
  readonly bins: readonly {
    readonly predicted: number
    readonly observed: Estimate
    readonly samples: number
  }[]
  /** The observed rate minus the mean prediction. Ideally it is 0. */
  readonly offset: number
  /** Ideally 1; below it, predictions are too extreme. Null where it cannot be estimated. */
  readonly slope: number | null
}

export interface NetBenefit {
  readonly threshold: number
  readonly model: Estimate
  readonly treatAll: number
}

export interface ClassificationScores {
  readonly kind: 'classes'
  /** The AUC; macro one-versus-rest for several classes. */
  readonly discrimination: Estimate
  readonly accuracy: Estimate
  readonly balancedAccuracy: Estimate
  /** The mean squared error of the probabilities, halved for two classes as is customary. */
  readonly brier: Estimate
  /** [true class][predicted class]: samples, averaged over repeats. */
  readonly confusion: readonly (readonly number[])[]
  readonly classes: readonly ClassScores[]
}

/** Scores for having an event by a given day. */
export interface HorizonScores {
  readonly day: number
  readonly auc: Estimate | null
  readonly brier: Estimate | null
  readonly calibration: Calibration
  readonly decisionCurve: readonly NetBenefit[]
}

export interface SurvivalScores {
  readonly kind: 'survival'
  /** Harrell's C. */
  readonly discrimination: Estimate
  readonly horizons: readonly HorizonScores[]
  /** The Brier score averaged from the first horizon to the last. */
  readonly integratedBrier: number | null
}

export type Scores = ClassificationScores | SurvivalScores

/**
 * One score minus another, in the same patients. `p` is under 0.05 exactly when the interval
 * excludes 0.
 */
export interface Difference {
  readonly difference: Estimate
  readonly p: number
}

/**
 * Compares two procedures on the same folds: the first's AUC or C-index minus the second's. No
 * p-value is adjusted for the number of comparisons. Results of method 1 have no `p`.
 */
export interface Comparison extends Partial<Difference> {
  readonly first: string
  readonly second: string
  readonly difference: Estimate
  /** The same for accuracy, from the samples that only one classified rightly. Null for survival and for baselines. */
  readonly mcNemar:
    (Partial<Difference> & { readonly onlyFirst: number; readonly onlySecond: number }) | null
}

/**
 * The decisions and the calibration for one yes-or-no outcome: a class, or an event by a day. For
 * survival, a patient at high risk is called positive, and every share is weighted for censoring.
 */
export interface ForecastScores {
  readonly class: string | null
  readonly day: number | null
  /** Patients who are known to have the outcome, and known not to. */
  readonly cases: number
  readonly controls: number
  /** True if there are fewer than ten cases or ten controls. There is then no slope. */
  readonly isTooSmall: boolean
  readonly sensitivity: Estimate | null
  readonly specificity: Estimate | null
  readonly positivePredictiveValue: Estimate | null
  readonly negativePredictiveValue: Estimate | null
  /** The share with the outcome, and the mean of its predicted probability. */
  readonly observed: Estimate
  readonly predicted: number
  readonly slope: Estimate | null
  readonly brier: Estimate
}

/** One model's predictions, scored on the patients of one site or subgroup. */
export interface GroupScores {
  readonly name: string
  readonly patients: number
  /** How many patients have each class. Empty for survival. */
  readonly classPatients: readonly number[]
  readonly events: number | null
  readonly samples: number
  /** Null where no two of its patients can be ranked, as when all are of one class. */
  readonly discrimination: Estimate | null
  readonly accuracy: Estimate | null
  /** Samples that were given the wrong class. Null for survival. */
  readonly errors: number | null
  /** Samples with a risk above the median of the training patients. Null for classes. */
  readonly highRisk: number | null
  /** Empty for a group that was not followed to the horizon. Older results have none. */
  readonly forecasts?: readonly ForecastScores[]
}

export interface SiteScores {
  /** The AUC or C-index from pairs of patients of one site, which no difference between sites can raise. */
  readonly within: Estimate | null
  readonly each: readonly GroupScores[]
}
