import type * as z from 'zod'
import type { Message } from '../message'
import type { Random } from '../statistics/random'
import type { Entry } from '../table'
import type { Outcome } from './dataset'
import type { Model } from './models'
import type { Prospect, Size } from './prospect'
import type { Training } from './training'
import type { Transform } from './transforms'

export type OutcomeKind = Outcome['kind']
type OutcomeOf<Kind extends OutcomeKind> = Extract<Outcome, { kind: Kind }>

/** What an entry's `fit` is given beside its rows and parameters. */
export interface Fitting {
  readonly random: Random
  /** Tells the user about a problem that the fit worked around. */
  readonly note: (message: string) => void
}

interface LearningEntry<
  Params extends z.ZodObject,
  Kind extends OutcomeKind,
  Known = Size,
> extends Entry<Params> {
  readonly outcomes: readonly Kind[]
  /**
   * Why the entry cannot be fitted to data like this. The study check calls it before measuring.
   */
  obstacle?(known: Known, params: z.output<Params>): Message | undefined
}

export interface StepResult {
  /** The training rows after the step and before `transform`. If absent, the rows are unchanged. */
  readonly training?: Training
  /** Applied to the training rows, and later to every predicted row. */
  readonly transform?: Transform
}

export interface Step<
  Params extends z.ZodObject = z.ZodObject,
  Kind extends OutcomeKind = OutcomeKind,
> extends LearningEntry<Params, Kind, Prospect> {
  /** It may leave far fewer columns than it was given. */
  readonly narrows?: true
  /** An essential step runs even if it is not listed. A balancing step runs after the selectors. */
  readonly stage: 'essential' | 'optional' | 'balancing'
  fit(training: Training<OutcomeOf<Kind>>, params: z.output<Params>, fitting: Fitting): StepResult
}

/** A selector's verdict on `Candidates.columns`, by index. */
export interface Selection {
  readonly kept: readonly number[]
  /** One for each candidate; the selector's `doc` says what it means. */
  readonly scores?: ArrayLike<number>
}

/** `columns` are the candidates; `covariates` stay in the model whatever is chosen. */
export type Candidates<O extends Outcome = Outcome> = Training<O> & {
  readonly covariates: Training['columns']
}

export interface Selector<
  Params extends z.ZodObject = z.ZodObject,
  Kind extends OutcomeKind = OutcomeKind,
> extends LearningEntry<Params, Kind> {
  /** The scores of rejected candidates are a result too, and are stored with the rest. */
  readonly ranksAll?: true
  /** It reads only the order of each column's values, so only the columns that it keeps need scaling. */
  readonly ignoresScale?: true
  select(
    candidates: Candidates<OutcomeOf<Kind>>,
    params: z.output<Params>,
    fitting: Fitting,
  ): Selection
}

export interface Learner<
  Params extends z.ZodObject = z.ZodObject,
  Kind extends OutcomeKind = OutcomeKind,
> extends LearningEntry<Params, Kind> {
  /**
   * False if its probabilities are not centred on the class shares that it was trained on. Those
   * shares are then no use as a threshold. `isBalanced` says that a balancing step came before it.
   */
  followsClassShares?(params: z.output<Params>, isBalanced: boolean): boolean
  /** There is at least one column, and the outcome is informative. */
  fit(training: Training<OutcomeOf<Kind>>, params: z.output<Params>, fitting: Fitting): Model
}

// These helpers type-check an entry, and then widen its type for its table. `chosen` checks the
// outcome and parameters at run time.

export function step<Params extends z.ZodObject, Kind extends OutcomeKind>(
  entry: Step<Params, Kind>,
): Step {
  return entry as unknown as Step
}

export function selector<Params extends z.ZodObject, Kind extends OutcomeKind>(
  entry: Selector<Params, Kind>,
): Selector {
  return entry as unknown as Selector
}

export function learner<Params extends z.ZodObject, Kind extends OutcomeKind>(
  entry: Learner<Params, Kind>,
): Learner {
  return entry as unknown as Learner
}
