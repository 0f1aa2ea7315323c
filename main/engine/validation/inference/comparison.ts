import type { ClassOutcome } from '../../learning/dataset'
import { argMax, mean, placesOf, sum } from '../../statistics/descriptive'
import { normalTwoSided } from '../../statistics/distributions'
import { clusteredMcNemar, mcNemar, pairedT } from '../../statistics/paired-tests'
import { accuracyOf, discriminationOf, membersOf, scoredClasses } from '../scoring/discrimination'
import type { Evaluated } from '../scoring/evaluation'
import { inflationOfDifference } from './inflation'
import { estimateOf } from './resampling'
import { placementsOf } from '../scoring/roc'
import type { Block, Samples } from '../splitting/samples'
import type { Comparison, Estimate } from '../scoring/scores'

/** The scores' own intervals are widened by `inflation` already, and their draws are not. */
function differenceOf(first: Evaluated, second: Evaluated, inflation: number): Estimate {
  const [a, b] = [first, second].map(({ evaluation }) => evaluation.scores.discrimination)
  const value = a.value - b.value
  // A score that no resample moves (chance, or a perfect one) shows nothing of how the two vary
  // together, so their own intervals are combined instead.
  const unmoved = [first, second].some((own) => new Set(own.draws.filter(Number.isFinite)).size < 2)
  const stretch = Math.sqrt(unmoved ? inflation : inflationOfDifference([a, b], inflation))
  const draws = first.draws.map((draw, i) => {
    const stretched = value + stretch * (draw - second.draws[i] - value)
    return Math.max(Math.min(stretched, 1), -1)
  })
  const low = value - Math.hypot(a.value - a.low, b.high - b.value)
  const high = value + Math.hypot(a.high - a.value, b.value - b.low)
  return estimateOf({ value, draws }, unmoved ? { low, high } : undefined)
}

/** Each sample's share in the error of the AUC: DeLong's structural components, centred and scaled. */
function influences(outcome: ClassOutcome, blocks: readonly Block[]): Float64Array {
  const influence = new Float64Array(outcome.labels.length)
  const classes = scoredClasses(outcome)
    .map((label) =>
      placementsOf(blocks, label, membersOf(outcome, label)).filter((own) => own.opponents > 0),
    )
    .filter((placements) => placements.length > 0)
  for (const placements of classes) {
    for (const side of [true, false]) {
      const own = placements.filter(({ positive }) => positive === side)
      const pairs = sum(own.map(({ opponents }) => opponents))
      const auc = sum(own.map(({ right, tied }) => right + tied / 2)) / pairs
      const count = new Set(own.map(({ sample }) => sample)).size
      const scale = Math.sqrt(count / Math.max(1, count - 1)) / pairs / classes.length
      for (const { sample, opponents, right, tied } of own) {
        influence[sample] += scale * (right + tied / 2 - auc * opponents)
      }
    }
  }
  return influence
}

/** DeLong's test of two AUCs. A patient's samples are summed first, as Obuchowski extended it. */
export function deLong(
  outcome: ClassOutcome,
  patients: readonly string[],
  first: readonly Block[],
  second: readonly Block[],
): Comparison['deLong'] {
  const [a, b] = [first, second].map((blocks) => influences(outcome, blocks))
  const byPatient = [...placesOf(patients).values()].map((own) => sum(own.map((i) => a[i] - b[i])))
  const error = Math.sqrt(sum(byPatient.map((influence) => influence ** 2)))
  const difference = discriminationOf(outcome, first)() - discriminationOf(outcome, second)()
  if (error < 1e-12) return Math.abs(difference) < 1e-12 ? { z: 0, p: 1 } : null
  return { z: difference / error, p: normalTwoSided(difference / error) }
}

function discordance(
  { labels }: ClassOutcome,
  patients: readonly string[],
  pair: readonly Evaluated[],
): Comparison['mcNemar'] {
  const [a, b] = pair.map(({ evaluation }) =>
    evaluation.outOfFold.scores.map((own, i) => Number(own !== null && argMax(own) === labels[i])),
  )
  const [onlyFirst, onlySecond] = [1, -1].map(
    (sign) => a.filter((right, i) => right - b[i] === sign).length,
  )
  const clusters = [...placesOf(patients).values()]
  const p =
    clusters.length === patients.length
      ? mcNemar(onlyFirst, onlySecond)
      : clusteredMcNemar(clusters.map((own) => mean(own.map((i) => a[i] - b[i]))))
  return { onlyFirst, onlySecond, p }
}

/** `overlap` is the ratio of held-out to training patients. */
export function compare(
  first: Evaluated,
  second: Evaluated,
  { outcome, patients }: Samples,
  overlap: number,
  varianceInflation: number,
): Comparison {
  const classes = outcome.kind === 'classes' ? outcome : null
  const scoreOf = (fold: Block): number =>
    classes ? accuracyOf(classes, [fold]) : discriminationOf(outcome, [fold])()
  const differences = first.folds
    .map((fold, i) => scoreOf(fold) - scoreOf(second.folds[i]))
    .filter(Number.isFinite)
  return {
    first: first.evaluation.name,
    second: second.evaluation.name,
    difference: differenceOf(first, second, varianceInflation),
    mcNemar: classes && discordance(classes, patients, [first, second]),
    deLong: classes && deLong(classes, patients, first.blocks, second.blocks),
    tTest:
      differences.length < 2
        ? null
        : {
            measure: classes ? 'accuracy' : 'c-index',
            difference: mean(differences),
            pairedP: pairedT(differences),
            correctedP: pairedT(differences, overlap),
          },
  }
}
