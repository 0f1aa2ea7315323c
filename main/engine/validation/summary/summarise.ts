import { auditOf } from '../fitting/audit'
import { cohortOf, featureValuesOf } from './cohort-summary'
import { blocksOf } from '../scoring/evaluation'
import type { FinalModel } from '../fitting/final-model'
import { hazardRatiosOf } from '../inference/hazard-ratios'
import { importanceOf } from '../fitting/importance'
import { resamplingOf } from '../inference/inflation'
import { permutationTestOf } from '../inference/permutation-test'
import { type Analysis, firstUnpooledScheme, isPooled, type Plan, referenceScheme } from '../plan'
import { addedValueOf, compareWithReference } from '../inference/added-value'
import { currentMethod } from '../method'
import type { Results, Subgroup } from '../results'
import { overallBlock } from '../fitting/run-fold'
import { writtenModel } from '../formula/written-model'
import { forecastScores } from '../scoring/forecast-scores'
import { cohortContributions } from './cohort-contributions'
import { groupsOf } from './group-summary'
import { heldOutRatios } from './ratio-summary'
import { reliabilityOf } from './reliability'
import { sampleSizeOf } from './sample-size'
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

function usesImages({ data }: Plan, { members }: FinalModel): boolean {
  return members.some(({ pipeline }) =>
    pipeline.inputs.some(
      ({ name, role }) => role === 'feature' && !data.clinicalFeatures?.includes(name),
    ),
  )
}

/** The features with a positive importance, and then the signature's, best first. */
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
  const blocks = blocksOf(
    folds.map(({ block }) => block),
    { pooled: isPooled(whole, 0) },
  )
  const resampling = resamplingOf(whole, folds)
  const groups = groupsOf(whole, blocks, resampling)
  const subgroups = analysis.subgroups.map((subgroup, i): Subgroup => ({
    variable: subgroup.variable,
    level: subgroup.level,
    cohort: cohortOf(subgroup.plan),
    wholeCohortModel:
      groups
        .find(({ variable }) => variable === subgroup.variable)
        ?.groups.find(({ name }) => name === subgroup.level)?.discrimination ?? null,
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
  const leading = leadingFeatures(importance, signature)
  const { members } = final.model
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
    forecasts: forecastScores(blocks, resampling, whole.settings.horizonsDays),
    groups,
    formula: members.length === 1 ? writtenModel(whole, members[0].pipeline) : undefined,
    signature,
    scoreRatios: heldOutRatios(
      whole,
      foldsIn(0, firstUnpooledScheme(whole)).map(({ output }) => output),
    ),
    contributions: cohortContributions(whole, final.model, leading),
    reliability: reliabilityOf(whole.data.dataset, whole.data.readerReplicates),
    sampleSize: sampleSizeOf(whole, first.overall.scores.discrimination),
    importance,
    featureValues: featureValuesOf(whole, leading),
    hazardRatios,
    survivalCut,
    subgroups,
    permutationTest: permuted.length > 0 ? permutationTestOf(firstRepeat, permuted) : null,
    audit: leaked.length > 0 ? auditOf(whole, leaked, first) : null,
  }
  return { results, model: final.model }
}
