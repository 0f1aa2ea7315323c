import { auditOf } from '../fitting/audit'
import { cohortOf, featureValuesOf } from './cohort-summary'
import { discriminationOf } from '../scoring/discrimination'
import { blocksOf } from '../scoring/evaluation'
import type { FinalModel } from '../fitting/final-model'
import { hazardRatiosOf } from '../inference/hazard-ratios'
import { importanceOf } from '../fitting/importance'
import { inflated } from '../inference/inflation'
import { permutationTestOf } from '../inference/permutation-test'
import { type Analysis, isPooled, type Plan, type SubgroupPlan } from '../plan'
import { Resampling } from '../inference/resampling'
import type { Results, Subgroup, Validation } from '../results'
import { overallBlock } from '../fitting/run-fold'
import type { Block } from '../splitting/samples'
import { scoreBlocks } from '../scoring/score-predictions'
import type { Estimate } from '../scoring/scores'
import { summariseScheme } from './summarise-scheme'
import { type Finished, repeatsWithImportance, type Unit } from '../units'
import { verdictOf } from '../inference/verdict'
import { dataWarnings, foldWarnings, hazardWarnings } from './warnings'

export interface Analysed {
  readonly results: Results
  readonly model: FinalModel
}

/** The whole cohort's held-out predictions, scored on one subgroup's samples. */
function scoreWithin(
  whole: Plan,
  blocks: readonly Block[],
  { plan, rows }: SubgroupPlan,
  { varianceInflation = 1 }: Validation,
): Estimate | null {
  const places = new Map(
    rows.map((row, own) => [whole.samples.ofRow[row], plan.samples.ofRow[own]]),
  )
  const own = blocksOf(blocks, { pooled: isPooled(whole, 0) }).map(({ samples, predictions }) => ({
    samples: samples.flatMap((sample) => places.get(sample) ?? []),
    predictions: predictions.filter((_, i) => places.has(samples[i])),
  }))
  if (Number.isNaN(discriminationOf(plan.samples.outcome, own)())) return null
  const resampling = new Resampling(
    plan.samples,
    plan.settings.resamples,
    plan.random.fork('resamples'),
  )
  return inflated(scoreBlocks(own, resampling, []).scores.discrimination, varianceInflation)
}

/** `finished` is in the order of `unitsOf`. */
export function summarise(analysis: Analysis, finished: readonly Finished[]): Analysed {
  const { whole, seed, survivalCut } = analysis
  const ofKind = <Kind extends Unit['kind']>(kind: Kind): Finished<Kind>[] =>
    finished.filter((unit) => unit.kind === kind) as Finished<Kind>[]
  const foldsIn = (part: number, scheme: number): Finished<'fold'>[] =>
    ofKind('fold').filter((unit) => unit.part === part && unit.scheme === scheme)
  const [{ output: final }] = ofKind('final')

  const validations = whole.settings.validation.map((_, scheme) =>
    summariseScheme(whole, scheme, foldsIn(0, scheme)),
  )
  const [first] = validations
  const folds = foldsIn(0, 0).map(({ repeat, output }) => ({
    ...output,
    repeat,
    block: overallBlock(whole, output),
  }))
  const subgroups = analysis.subgroups.map((subgroup, i): Subgroup => ({
    variable: subgroup.variable,
    level: subgroup.level,
    cohort: cohortOf(subgroup.plan),
    wholeCohortModel: scoreWithin(
      whole,
      folds.map(({ block }) => block),
      subgroup,
      first,
    ),
    validation: subgroup.shortfall ? null : summariseScheme(subgroup.plan, 0, foldsIn(i + 1, 0)),
    fits: ofKind('final').find(({ part }) => part === i + 1)?.output.fits ?? [],
  }))

  const cohort = cohortOf(whole)
  const metric = cohort.kind === 'classes' ? 'auc' : 'c-index'
  const importance = importanceOf(
    whole,
    folds.filter(({ repeat }) => repeat < repeatsWithImportance),
  )
  const hazardRatios = hazardRatiosOf(whole, first.overall.outOfFold)
  const permuted = ofKind('permutation').map(({ output }) => output)
  const leaked = ofKind('audit').map(({ output }) => output)
  const telling = [
    ...final.fits.flatMap(({ selected }) => (selected.length <= 10 ? selected : [])),
    ...importance.map(({ name }) => name),
    ...final.fits.flatMap(({ selected }) => selected),
  ]
  const results: Results = {
    format: 1,
    headline: { metric, ...first.overall.scores.discrimination },
    baselines: first.baselines.map(({ name, scores }) => ({
      name,
      metric,
      ...scores.discrimination,
    })),
    verdict: verdictOf(first, cohort.features),
    warnings: [
      ...dataWarnings(analysis, cohort),
      ...hazardWarnings(hazardRatios),
      ...foldWarnings(folds),
    ],
    seed,
    settings: whole.settings,
    cohort,
    arms: whole.arms.map(({ name, stems }) => ({ name, features: stems.size })),
    validations,
    fits: final.fits,
    importance,
    featureValues: featureValuesOf(whole, telling),
    hazardRatios,
    survivalCut,
    subgroups,
    permutationTest:
      permuted.length > 0 ? permutationTestOf(first.overall.repeats[0], permuted) : null,
    audit: leaked.length > 0 ? auditOf(whole, leaked, first) : null,
  }
  return { results, model: final.model }
}
