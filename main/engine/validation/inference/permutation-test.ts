import { takeOutcome } from '../../learning/dataset'
import { indices, placesOf } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { discriminationOf, finiteOrNull } from '../scoring/discrimination'
import { blocksOf } from '../scoring/evaluation'
import { foldsOf, isPooled, type Plan } from '../plan'
import type { Results } from '../results'
import { overallBlock, runFold } from '../fitting/run-fold'

/** Patients with equally many samples exchange their outcomes, which are then shuffled within each. */
function shuffled(plan: Plan, random: Random): Plan {
  const { samples, data } = plan
  const patients = [...placesOf(samples.patients).values()]
  const donors = indices(samples.patients.length)
  for (const peers of placesOf(patients.map((own) => own.length)).values()) {
    random.shuffle([...peers]).forEach((donor, i) => {
      random
        .shuffle([...patients[donor]])
        .forEach((sample, k) => (donors[patients[peers[i]][k]] = sample))
    })
  }
  const outcome = takeOutcome(samples.outcome, donors)
  return {
    ...plan,
    samples: { ...samples, outcome },
    data: { dataset: { ...data.dataset, outcome: takeOutcome(outcome, samples.ofRow) } },
    baselines: [],
    random,
  }
}

/** One repeat of the first scheme, with every choice made again, on shuffled outcomes. */
export function permutedScore(original: Plan, permutation: number): number | null {
  const plan = shuffled(original, original.random.fork(`permutation ${permutation}`))
  const folds = foldsOf(plan, 0, 0).map((fold, number) =>
    overallBlock(plan, runFold(plan, fold, plan.random.fork(number), false)),
  )
  return finiteOrNull(
    discriminationOf(plan.samples.outcome, blocksOf(folds, { pooled: isPooled(plan, 0) }))(),
  )
}

/** `observed` is one repeat's score too, so that like is compared with like. */
export function permutationTestOf(
  observed: number,
  scores: readonly (number | null)[],
): Results['permutationTest'] {
  const permuted = scores.filter((score) => score !== null)
  const asGood = permuted.filter((score) => score >= observed - 1e-12).length
  return { observed, permuted, p: (1 + asGood) / (1 + permuted.length) }
}
