import { indices } from '../statistics/descriptive'
import { auditCandidate } from './fitting/audit'
import { type FinalFit, fitFinal } from './fitting/final-fit'
import { asPairCounts } from './fitting/importance'
import { permutedScore } from './inference/permutation-test'
import { type Analysis, firstUnpooledScheme, foldsOf, type Plan, referenceScheme } from './plan'
import { type FoldResult, runFold } from './fitting/run-fold'
import type { Block } from './splitting/samples'
import { repeatsOf } from './splitting/schemes'

/** 0 is the whole cohort, and the subgroups follow. */
type Part = number

/** A piece of an analysis that depends on no other, so any worker can run it at any time. */
export type Unit =
  | { readonly kind: 'final'; readonly part: Part }
  | {
      readonly kind: 'fold'
      readonly part: Part
      readonly scheme: number
      readonly repeat: number
      readonly fold: number
    }
  | { readonly kind: 'audit'; readonly candidate: number }
  | { readonly kind: 'permutation'; readonly permutation: number }

interface Outputs {
  readonly final: FinalFit
  readonly fold: FoldResult
  readonly audit: readonly Block[]
  readonly permutation: number | null
}

/** A unit with its output, as plain JSON. */
export type Finished<Kind extends Unit['kind'] = Unit['kind']> = {
  [Own in Kind]: Extract<Unit, { kind: Own }> & { readonly output: Outputs[Own] }
}[Kind]

/** Repeats beyond these add little to an importance, and much to the time. */
export const repeatsWithImportance = 3

const upTo = (count: number): number[] => [...indices(count)]

function unitsOfPart(plan: Plan, part: Part): Unit[] {
  const folds = plan.settings.validation.flatMap((choice, scheme) =>
    upTo(repeatsOf(choice)).flatMap((repeat) =>
      foldsOf(plan, scheme, repeat).map((_, fold): Unit => ({
        kind: 'fold',
        part,
        scheme,
        repeat,
        fold,
      })),
    ),
  )
  return [{ kind: 'final', part }, ...folds]
}

export function unitsOf({ whole, subgroups }: Analysis): Unit[] {
  const { audit, permutations } = whole.settings
  return [
    ...upTo(audit ? whole.candidates.length : 0).map((candidate): Unit => ({
      kind: 'audit',
      candidate,
    })),
    ...upTo(permutations).map((permutation): Unit => ({ kind: 'permutation', permutation })),
    ...unitsOfPart(whole, 0),
    ...subgroups.flatMap(({ plan, shortfall }, i) => (shortfall ? [] : unitsOfPart(plan, i + 1))),
  ]
}

export function runUnit({ whole, subgroups }: Analysis, unit: Unit): Finished {
  if (unit.kind === 'audit') return { ...unit, output: auditCandidate(whole, unit.candidate) }
  if (unit.kind === 'permutation')
    return { ...unit, output: permutedScore(whole, unit.permutation) }
  const plan = unit.part === 0 ? whole : subgroups[unit.part - 1].plan
  if (unit.kind === 'final') return { ...unit, output: fitFinal(plan) }
  const { scheme, repeat, fold } = unit
  const random = plan.random.fork(`${plan.settings.validation[scheme].use} ${repeat} fold ${fold}`)
  const withImportance = plan.settings.importance && scheme === 0 && repeat < repeatsWithImportance
  const withReference = unit.part === 0 && scheme === referenceScheme(plan)
  const output = runFold(plan, foldsOf(plan, scheme, repeat)[fold], random, {
    withImportance,
    withReference,
    withSignature: unit.part === 0 && scheme === 0,
    withFeatureScores: unit.part === 0 && scheme === firstUnpooledScheme(plan),
  })
  return { ...unit, output: { ...output, perturbed: asPairCounts(plan, output) } }
}
