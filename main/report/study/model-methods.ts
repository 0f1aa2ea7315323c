import { groupBy } from '../../rules/group-by'
import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'
import { upgradeAnalysis } from '../../rules/upgrade-recipe'
import { learners } from '../../engine/learning/learners'
import { selectors } from '../../engine/learning/selectors'
import { steps } from '../../engine/learning/steps'
import { type Choice, type Entry, entryOf } from '../../engine/table'
import { leastUsefulGain } from '../../engine/validation/inference/added-value'
import type { Block } from '../document'
import { endpointName } from '../figures/question'
import { candidateName, isPooled, metricName } from '../figures/results/wording'
import { type Table, tableIfAny } from '../figures/tables/table'
import { counted, fixed, listed, percent } from '../figures/text'
import { choiceText, parametersText } from './settings-text'

const alwaysRun = ['encode', 'impute', 'scale']

const selectorName = ({ use, of }: Choice): string =>
  Array.isArray(of) ? `the ${use} of ${listed((of as Choice[]).map(selectorName))}` : use

export const usesStep = ({ settings }: Results, ...ids: string[]): boolean =>
  settings.models.some((model) => model.steps.some(({ use }) => ids.includes(use)))

/** Arms × models × tuned values. */
function variantCount({ settings, arms }: Results): number {
  const variants = settings.models.map(({ tune }) =>
    tune.reduce((count, { values }) => count * values.length, 1),
  )
  return arms.length * variants.reduce((a, b) => a + b)
}

function triedText(results: Results, { run }: ReportFacts): string {
  const variants = variantCount(results)
  const within =
    variants === 1
      ? 'This analysis tried one pipeline.'
      : `This analysis tried ${variants} combinations of arm, model and tuned value, and the main result allows for that.`
  if (!run)
    return `${within} Gyrus keeps no count of other analyses of a table, so the author must report them.`
  return run.configurations === 1
    ? `${within} The workspace held no other study of this cohort.`
    : `${within} The workspace held ${run.configurations} different studies of this cohort, and the main result does not allow for picking among them.`
}

export function outcomeText(
  { cohort, survivalCut }: Results,
  { target, run }: ReportFacts,
): string {
  const { classes, classPatients, kind, events, patients } = cohort
  const named = target ? ` ("${target}")` : ''
  if (kind === 'survival')
    return `The outcome was ${endpointName(target)}. Of ${counted(patients, 'patient')}, ${events} had the event and the rest were censored.`
  const sizes = listed(
    classes.map((name, n) => `${name} (${counted(classPatients[n], 'patient')})`),
  )
  const positive = classes.length === 2 ? ` The positive class is "${classes[1]}".` : ''
  if (survivalCut)
    return `Survival was divided into ${sizes}. ${survivalCut.description}${positive}`
  return run?.outcome?.use === 'labels'
    ? `Each labelled region of each patient was one sample, and its label was the outcome: ${sizes}.${positive}`
    : `The outcome${named} had the classes ${sizes}.${positive}`
}

export function missingText({ values }: ReportFacts): string {
  const share = values.missing / values.all
  const features =
    values.missing === 0
      ? 'No feature value was missing.'
      : `${values.missing.toLocaleString('en-GB')} of ${counted(values.all, 'feature value')} were missing (${share < 0.005 ? 'under 1%' : percent(share)}), and were imputed from the training patients of each fold.`
  return values.missingCovariates > 0
    ? `${features} Missing covariate values (${values.missingCovariates}) formed a category of their own. In a numeric covariate, they were also replaced by the training median.`
    : features
}

function levelsText({ settings }: Results): string[] {
  return upgradeAnalysis(settings).levels.map(({ variable, merge, missing, reference }) => {
    const choices = [
      ...merge.map(({ name, values }) => `${listed(values.map(String))} formed the level ${name}`),
      ...(missing.length > 0 ? [`${listed(missing.map(String))} counted as missing`] : []),
      ...(reference === undefined ? [] : [`the reference level was ${reference}`]),
    ]
    return `${variable} was categorical${choices.length > 0 ? `: ${choices.join('; ')}` : ''}.`
  })
}

export function balanceText(results: Results): string {
  return usesStep(results, 'smote', 'class-weights')
    ? 'Classes were balanced within each training set, so the probabilities describe a balanced population and were not recalibrated.'
    : 'Classes were neither oversampled nor weighted.'
}

export function choiceOfModelText(results: Results): string {
  const { settings, arms, cohort, fits } = results
  const { combine, inner, models } = settings
  const chosen = [
    ...(arms.length > 1 && combine.arms === 'choose' ? ['the arm'] : []),
    ...(models.length > 1 && combine.models === 'choose' ? ['the model'] : []),
    ...new Set(
      models.flatMap(({ tune }) =>
        tune.map(
          ({ entry, parameter, values }) =>
            `the ${parameter} of ${entry} (among ${values.join(', ')})`,
        ),
      ),
    ),
  ]
  const voters = [
    ...(arms.length > 1 && combine.arms === 'vote' ? ['arms'] : []),
    ...(models.length > 1 && combine.models === 'vote' ? ['models'] : []),
  ]
  const rule = (vote: string): string =>
    vote === 'mean' ? 'by their mean prediction' : 'by majority'
  const final = fits
    .filter(({ inFinalModel }) => inFinalModel)
    .map(
      (fit) =>
        `"${candidateName(results, fit)}"` +
        fit.tuned.map(({ parameter, value }) => ` (${parameter} ${value})`).join(''),
    )
  return [
    chosen.length > 0 &&
      `Within each training set, ${inner.folds} inner folds chose ${listed(chosen)}, by ${inner.metric === 'accuracy' && cohort.kind === 'classes' ? 'accuracy' : metricName(cohort)}.`,
    cohort.rows > cohort.samples.length && `The rows of each sample voted ${rule(combine.rows)}.`,
    voters.length > 0 && `The ${listed(voters)} voted ${rule(combine.vote)}.`,
    `The final model is the same procedure fitted to all patients: ${listed(final)}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

export function outputText({ cohort, threshold }: Results): string {
  if (threshold)
    return `A model gives a probability, and predicts "${cohort.classes[1]}" where it is above a threshold. The threshold is ${threshold.rule}. No held-out patient had a part in it.`
  return cohort.kind === 'classes'
    ? 'A model gives a probability for each class, and predicts the most probable; no threshold was tuned.'
    : "A model gives a risk, as a percentile of its training patients' risks, and a survival curve."
}

function validationText({ validations }: Results): string {
  const schemes = validations.map(
    ({ description, folds }) => `${description} (${counted(folds, 'fold')} in all)`,
  )
  return `Validation was internal: ${listed(schemes)}.${schemes.length > 1 ? ' The first gives the main result.' : ''} All rows of a patient stayed in the same fold. Every step of a pipeline, from imputation to selection and tuning, saw only the training patients of its fold.`
}

function measuresText(results: Results): string {
  const { cohort } = results
  const ranking = isPooled(results)
    ? 'The main result ranks all held-out predictions together.'
    : 'The main result compares each patient only with others who were held out in the same fold.'
  const measures =
    cohort.kind === 'survival'
      ? "Discrimination is Harrell's C-index. Time-dependent AUC, the Brier score, calibration and net benefit are given at fixed horizons, weighted for censoring."
      : `Discrimination is the area under the ROC curve (AUC)${cohort.classes.length > 2 ? ', averaged over the classes, each against the rest' : ''}. Accuracy, sensitivity, specificity, the Brier score, calibration and net benefit are given beside it.`
  return `${measures} ${ranking}`
}

function intervalsText({ settings, validations, method }: Results): string {
  const [{ varianceInflation = 1 }] = validations
  const which = method ? 'Their variance' : 'The variance of those of discrimination'
  const inflated =
    varianceInflation > 1
      ? ` ${which} was multiplied by ${fixed(varianceInflation)}, because each held-out patient also trains the models of other folds.`
      : ''
  return `The 95% intervals of scores come from ${counted(settings.resamples, 'bootstrap sample')} of patients, applied to the held-out predictions and widened where a small count makes them too narrow.${inflated}`
}

function referenceText({ reference, cohort, validations }: Results): string {
  if (!reference || reference.variables.length === 0) return ''
  const { variables, acquisition, validation } = reference
  const joined = acquisition.map(({ name, share }) => `${name} in ${percent(share)} of folds`)
  return [
    ` Added value was judged against a reference model: a ${cohort.kind === 'classes' ? 'logistic' : 'Cox'} regression on ${listed(variables)}.`,
    'A numeric variable was given a linear spline, with a knot at its mean, where the training patients showed that its effect was not linear (p < 0.01).',
    joined.length > 0 &&
      `Acquisition joined the reference where it predicted the outcome among the training patients (p < 0.05): ${listed(joined)}.`,
    `The reference was compared, on the same folds (${validations[validation].description}), with the model given both these variables and the features.`,
    reference.isSummed &&
      "Patients had several rows, so a flexible model such as a forest could have recognised them by those variables. Such a model was fitted without them, and its feature score was added to the reference's score.",
    `The features are said to add if the whole interval of the gain lies above ${leastUsefulGain}, and that model is better than chance.`,
  ]
    .filter(Boolean)
    .join(' ')
}

function baselinesText(results: Results): string {
  return `The baselines (${listed(results.baselines.map(({ name }) => name))}) were validated on the same folds.${referenceText(results)}`
}

function testsText({
  cohort,
  method,
  validations: [{ riskGroups, comparisons }],
  permutationTest,
  audit,
}: Results): string {
  const corrected = method ? ', with its variance corrected for cross-validation' : ''
  return [
    method
      ? "The interval of a difference between two procedures combines their own intervals with their correlation over the bootstrap samples (Zou and Donner's method), and its p-value is derived from that interval. No p-value is adjusted for the number of comparisons."
      : 'Procedures were compared on the same folds by the bootstrap interval of their difference.',
    cohort.kind === 'classes' &&
      comparisons.length > 0 &&
      `Accuracies were compared by McNemar's test${corrected}.`,
    riskGroups &&
      `The survival of the predicted groups is Kaplan and Meier's estimate, compared by the log-rank test${corrected}.`,
    permutationTest &&
      `A permutation test repeated the whole analysis on ${counted(permutationTest.permuted.length, 'shuffle')} of the outcome.`,
    audit &&
      'An optimism audit selected and tuned on all patients on purpose; its figure is biased, and is never the main result.',
  ]
    .filter(Boolean)
    .join(' ')
}

function pipelineTable({ settings: { models } }: Results): Table[] {
  const listedOrDefault = (own: readonly Choice[]): Choice[] =>
    steps.flatMap(
      ({ id }) => own.find(({ use }) => use === id) ?? (alwaysRun.includes(id) ? { use: id } : []),
    )
  const tables: readonly (readonly Entry[])[] = [steps, selectors, learners]
  const uses = tables.flatMap((table, stage) =>
    models.flatMap(({ name = '', learner, tune, ...model }) =>
      [listedOrDefault(model.steps), model.selectors, learner ? [learner] : []][stage].map(
        (choice) => {
          const tuned = tune
            .filter(({ entry }) => entry === choice.use)
            .map(({ parameter }) => [parameter, 'tuned'] as const)
          const { doc, params } = entryOf(table, choice.use)
          return {
            name,
            doc,
            choice: { ...params.safeParse({}).data, ...choice, ...Object.fromEntries(tuned) },
          }
        },
      ),
    ),
  )
  return tableIfAny({
    id: 'pipelines',
    title: 'The parts of each pipeline',
    caption: 'Preparation, then selection, then the learner, with every parameter.',
    section: 'features',
    columns: [
      ['Part', 'text'],
      ['Models', 'text'],
      ['What it does', 'text'],
      ['Settings', 'text'],
    ],
    rows: [...groupBy(uses, ({ choice }) => choiceText(choice)).values()].map((same) => [
      same[0].choice.use,
      models.length === 1
        ? null
        : same.length === models.length
          ? 'all'
          : listed(same.map(({ name }) => name)),
      same[0].doc,
      parametersText(same[0].choice) || null,
    ]),
  })
}

export function modelMethods(results: Results, facts: ReportFacts): Block[] {
  const { cohort, arms, settings } = results
  const { covariates, features, rows, samples } = cohort
  const competing = settings.models.filter((model) => model.covariates === 'compete').length
  const treatment =
    competing === 0
      ? 'were kept in every model'
      : `competed with the features in ${competing === settings.models.length ? 'every model' : 'some models'}`
  const bySelection = groupBy(settings.models, (model) =>
    model.selectors.map(selectorName).join(', then '),
  )
  const pipelines = [...bySelection].map(
    ([selection, own]) =>
      `${listed(own.map(({ name = '' }) => `"${name}"`))}, ${selection ? `after selection by ${selection}` : 'with no separate selection'}`,
  )
  const imported = facts.run?.featureTables ?? []
  return [
    { subheading: 'Models' },
    [
      `The dataset had ${counted(features, 'feature')} and ${counted(rows, 'row')}${rows > samples.length ? ` from ${counted(samples.length, 'sample')}` : ''}.`,
      imported.length > 0 && `It includes the imported features of ${listed(imported)}.`,
      missingText(facts),
      covariates.length > 0
        ? `The clinical covariates (${listed(covariates)}) ${treatment}.`
        : 'There were no clinical covariates.',
      ...levelsText(results),
      arms.length > 1 &&
        `The features formed ${arms.length} arms: ${listed(arms.map((arm) => `${arm.name} (${counted(arm.features, 'feature')})`))}.`,
      `The ${settings.models.length > 1 ? 'models were' : 'model was'} ${pipelines.join('; and ')}.`,
      cohort.kind === 'classes' && balanceText(results),
      choiceOfModelText(results),
      outputText(results),
    ]
      .filter(Boolean)
      .join(' '),
    ...pipelineTable(results).map((table) => ({ table })),
    { subheading: 'Validation and statistics' },
    validationText(results),
    baselinesText(results),
    `${measuresText(results)} ${intervalsText(results)}`,
    testsText(results),
    triedText(results, facts),
  ]
}
