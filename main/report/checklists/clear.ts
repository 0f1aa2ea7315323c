import { choiceOfModelText, missingText, usesStep } from '../study/model-methods'
import { questionOf } from '../figures/question'
import * as answers from './answers'
import { done, type Evidence, inapplicable, type Item, partly } from './items'

/** The 58 items of CLEAR. */
export function clearItems(evidence: Evidence): Item[] {
  const { results, facts, cite } = evidence
  const { cohort } = results
  const measured = (text: string): Item[2] => answers.ofMeasured(evidence, text)
  const filtered =
    usesStep(results, 'robustness') && 'Features that differed between masks were removed.'
  return [
    ['1–3', 'Title, abstract and keywords'],
    ['4–5', 'Background and rationale'],
    ['6', 'Aim', (facts.question ? done : partly)(questionOf(results, facts))],
    ['7', 'Guidelines followed'],
    ['8', 'Ethics and consent'],
    ['9', 'Sample size', answers.sampleSize(evidence)],
    ['10', 'Retrospective or prospective design'],
    ['11', 'Who was eligible'],
    ['12', 'A diagram of the pipeline'],
    ['13–14', 'Origin of the data and its earlier use'],
    ['15', 'How the data were divided', answers.dataSplit(evidence)],
    ['16', 'Scanners and acquisition', answers.acquisition(evidence)],
    [
      '17',
      'Definitions of the clinical predictors',
      inapplicable(cohort.covariates.length === 0 && 'None was used.') ??
        partly(cite('cohort'), 'It lists them. Add how each was defined.'),
    ],
    ['18', 'Outcome', answers.outcome(evidence)],
    ['19–20', 'How and by whom regions were outlined', answers.segmentation(evidence)],
    ['21', 'Preprocessing', measured('Methods: Images and preprocessing.')],
    ['22', 'Resampling', measured('Methods: Regions and features.')],
    ['23–24', 'Grey levels and filtered images', measured(cite('feature-settings'))],
    ['25', 'Extraction software', measured(`${facts.versions[0].join(' ')}.`)],
    ['26', 'Feature families', measured(cite('feature-settings'))],
    ['27', 'Number of features', done(`${cohort.features} in all.`)],
    ['28', 'Defaults', measured("The run's study.yaml lists every default.")],
    ['29', 'Missing data', done(missingText(facts))],
    ['30', 'Class imbalance', answers.classBalance(evidence)],
    ['31', 'Reliability of the outlines', done(cite('icc*'), filtered || '') ?? done(filtered)],
    ['32–33', 'Scaling and selection', done(cite('pipelines'))],
    ['34–35', 'Learners and their tuning', done(cite('pipelines', 'tuning*'))],
    ['36', 'Confounders', answers.confounders(evidence)],
    ['37', 'Choice of the model', done(choiceOfModelText(results))],
    ['38', 'Internal or external testing', done('Internal only.')],
    ['39', 'Measures of performance', done(answers.statisticsMethods)],
    ['40', 'Uncertainty', answers.uncertainty(evidence)],
    [
      '41',
      'Statistical comparisons',
      done(
        cite('added-value', 'performance', 'tests-1'),
        'They are paired, and not adjusted for their number.',
      ),
    ],
    ['42', 'Comparison with other predictors', answers.otherPredictors(evidence)],
    [
      '43',
      'Explaining the model',
      done(
        cite(
          'contributions*',
          'importance',
          'nomogram*',
          'tree-1',
          'weights-1',
          'fitted-hazard-ratios-1',
        ),
      ),
    ],
    ['44', 'Characteristics of the patients', done(cite('cohort'))],
    [
      '45',
      'Flow of patients',
      partly(cite('patient-flow'), 'Add anyone who was excluded before the data reached Gyrus.'),
    ],
    ['46', 'Statistics of the features', done(cite('stability-1', 'selected-features', 'icc*'))],
    ['47', 'Performance', done(cite('performance', 'classes', 'horizons', 'calibration'))],
    ['48', 'Performance of other predictors', answers.otherPredictors(evidence)],
    ['49–51', 'Discussion'],
    ['52', 'Strengths and limits', answers.limits(evidence)],
    ['53–58', 'Sharing images, features, settings, code and the model'],
  ]
}
