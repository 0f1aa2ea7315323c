import { auditOf } from '../fitting/audit'
import { cohortOf, featureValuesOf } from './cohort-summary'
import { blocksOf } from '../scoring/evaluation'
import type { FinalModel } from '../fitting/final-model'
import { hazardRatiosOf } from '../inference/hazard-ratios'
import { importanceOf } from '../fitting/importance'
import { resamplingOf } from '../inference/inflation'
import { permutationTestOf } from '../inference/permutation-test'
import { type Analysis, isPooled, type Plan, referenceScheme, type SubgroupPlan } from '../plan'
import { defined } from '../inference/resampling'
import { addedValueOf, compareWithReference } from '../inference/added-value'
import { currentMethod } from '../method'
import type { Results, Subgroup } from '../results'
import { type FoldResult, overallBlock } from '../fitting/run-fold'
import { blocksWithin } from '../splitting/samples'
import { rankingOf } from '../scoring/ranking'
import type { Estimate } from '../scoring/scores'
import { summariseSignature } from './signature-summary'
import { summariseScheme } from './summarise-scheme'
import { type Finished, repeatsWithImportance, type Unit } from '../units'
import { verdictOf } from '../inference/verdict'
import { foldWarnings } from './fold-warnings'
import { dataWarnings, hazardWarnings, siteWarnings } from './warnings'

export interface Analysed {
  readonly results: Results
  readonly model: FinalModel
}

/** The whole cohort's held-out predictions, scored on one subgroup's samples. */
function scoreWithin(
  whole: Plan,
  folds: readonly FoldResult[],
  { rows }: SubgroupPlan,
): Estimate | null {
  const members = new Set(rows.map((row) => whole.samples.ofRow[row]))
  const groups = whole.samples.ids.map((_, sample) => (members.has(sample) ? 'subgroup' : null))
  const blocks = blocksOf(
    folds.map((fold) => overallBlock(whole, fold)),
    { pooled: isPooled(whole, 0) },
  )
  return defined(rankingOf(blocksWithin(blocks, groups), resamplingOf(whole, folds)).estimate)
}

function usesImages({ data }: Plan, { members }: FinalModel): boolean {
  return members.some(({ pipeline }) =>
    pipeline.inputs.some(
      ({ name, role }) => role === 'feature' && !data.clinicalFeatures?.includes(name),
    ),
  )
}

/** Only what was ranked, best first. The columns that a model merely reads are in no order. */
function leadingFeatures(
  importance: Results['importance'],
  signature: Results['signature'],
): string[] {
  const chosen = signature?.features.toSorted((a, b) => b.share - a.share) ?? []
  return [...importance.filter(({ drop }) => drop > 0), ...chosen].map(({ name }) => name)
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
    wholeCohortModel: scoreWithin(whole, folds, subgroup),
    validation: subgroup.shortfall ? null : summariseScheme(subgroup.plan, 0, foldsIn(i + 1, 0)),
    fits: ofKind('final').find(({ part }) => part === i + 1)?.output.fits ?? [],
  }))

  const cohort = cohortOf(whole)
  const metric = cohort.kind === 'classes' ? 'auc' : 'c-index'
  const importance = importanceOf(
    whole,
    folds.filter(({ repeat }) => repeat < repeatsWithImportance),
  )
  const hazardRatios = hazardRatiosOf(whole)
  const permuted = ofKind('permutation').map(({ output }) => output)
  const leaked = ofKind('audit').map(({ output }) => output)
  const signature = summariseSignature(whole, final.signature, folds)
  const { reference, firstRepeat } = compareWithReference(whole, foldsIn(0, referenceScheme(whole)))
  const addedValue =
    cohort.features > 0 ? addedValueOf(reference.withFeatures, reference.gain) : 'unproven'
  const results: Results = {
    format: 1,
    method: currentMethod,
    headline: { metric, ...first.overall.scores.discrimination },
    baselines: first.baselines.map(({ name, scores }) => ({
      name,
      metric,
      ...scores.discrimination,
    })),
    addedValue,
    reference,
    verdict: verdictOf(
      { cohort, validations, reference, addedValue },
      usesImages(whole, final.model),
    ),
    warnings: [
      ...dataWarnings(analysis, cohort),
      ...siteWarnings(first),
      ...hazardWarnings(hazardRatios),
      ...foldWarnings(folds),
    ],
    seed,
    settings: whole.settings,
    cohort,
    arms: whole.arms.map(({ name, stems }) => ({ name, features: stems.size })),
    validations,
    fits: final.fits,
    threshold: final.model.threshold && {
      ...final.model.threshold,
      folds: folds.flatMap(({ block }) => block.thresholds?.[0] ?? []),
    },
    signature,
    importance,
    featureValues: featureValuesOf(whole, leadingFeatures(importance, signature)),
    hazardRatios,
    survivalCut,
    subgroups,
    permutationTest: permuted.length > 0 ? permutationTestOf(firstRepeat, permuted) : null,
    audit: leaked.length > 0 ? auditOf(whole, leaked, first) : null,
  }
  return { results, model: final.model }
}
