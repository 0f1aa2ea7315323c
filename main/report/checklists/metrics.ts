import { allSequences } from '../../engine/study/protocol'
import { sum } from '../../engine/statistics/descriptive'
import { placeTitle } from '../../engine/naming/places'
import { capitalised, counted, listed, percent } from '../figures/text'
import { sampleSizeNeed } from '../study/further-methods'
import { usesStep } from '../study/model-methods'
import * as answers from './answers'
import {
  type Answer,
  done,
  type Evidence,
  forAuthor,
  inapplicable,
  lacking,
  partly,
  type Status,
} from './items'

/** The weights are those of the paper's Table 1, and sum to 1. */
export type WeightedItem = readonly [
  number: string,
  subject: string,
  weight: number,
  answer?: Answer,
]

function severalCentres({ results: { cohort } }: Evidence): Answer | undefined {
  const { length } = cohort.sites
  return (
    done(length > 1 && `The data have ${length} sites.`) ??
    lacking(length === 1 && 'The data have one site.')
  )
}

/** Items 9 and 10. For an imported mask, only the author knows how it was made. */
function automaticMasks({ facts: { run } }: Evidence): { evaluated?: Answer; single?: Answer } {
  const { automatic = 0, accepted = 0, edited = 0, manual = 1 } = run?.masks ?? {}
  if (automatic === 0) {
    const evaluated =
      manual === 0
        ? inapplicable('A person reviewed every mask.')
        : forAuthor('This applies only if the masks were made with no human help.')
    return { evaluated }
  }
  return {
    evaluated: forAuthor(
      `Nobody reviewed ${counted(automatic, 'mask')}. Compare a sample of them with an expert's.`,
    ),
    single: done(accepted + edited + manual === 0 && 'One segmenter made every mask.'),
  }
}

function robustFeatures({ results, facts, cite }: Evidence): Answer | undefined {
  if (usesStep(results, 'robustness'))
    return done('Features with a low ICC were removed in each fold.', cite('icc*'))
  return (
    partly(cite('icc*'), 'The ICC was measured, but no feature was removed for it.') ??
    lacking(answers.measuredScans(facts) && 'The study has no robustness step.')
  )
}

function redundantFeatures({ results, cite }: Evidence): Answer | undefined {
  const { settings, fits, arms } = results
  const reduces = ({ arm, model, selected, explanation }: (typeof fits)[number]): boolean => {
    const own = settings.models.find(({ name }) => name === model)
    const isSparse =
      (explanation.weights ?? explanation.hazardRatios) !== undefined &&
      selected.length < (arms.find(({ name }) => name === arm)?.features ?? 0) / 2
    return (
      isSparse ||
      Boolean(own?.selectors.length) ||
      Boolean(own?.steps.some(({ use }) => use === 'pca'))
    )
  }
  if (fits.filter(({ inFinalModel }) => inFinalModel).every(reduces))
    return done(cite('pipelines', 'stability-1', 'selected-features'))
  return (
    partly(cite('signature'), 'The signature selects features, but the main model does not.') ??
    lacking('The model has no selection of features.')
  )
}

function dimensionality({ results, cite }: Evidence): Answer | undefined {
  const need = sampleSizeNeed(results)
  if (!need) return undefined
  const { patients } = results.cohort
  const answer = patients >= need.most ? done : patients >= need.least ? partly : lacking
  return answer(`${need.text}, and the study has ${patients}.`, cite('sample-size'))
}

function oneSequence({ results, facts, cite }: Evidence): Answer | undefined {
  if (!facts.run || !answers.measuredScans(facts)) return undefined
  const sequences = allSequences(facts.run.recipe).map(placeTitle)
  if (sequences.length < 2) return done(sequences.length === 1 && `Only ${sequences[0]} was used.`)
  return (
    partly(
      results.arms.length > 1 && cite('tests-1'),
      'This counts if the arms compare each sequence alone with all of them.',
    ) ?? lacking(`${listed(sequences)} were used together, and were not compared.`)
  )
}

/** The 30 items of METRICS. */
export function metricsItems(evidence: Evidence): WeightedItem[] {
  const { results, facts, cite } = evidence
  const measured = (text: string): Answer | undefined => answers.ofMeasured(evidence, text)
  const masks = automaticMasks(evidence)
  const bySite = results.validations.some(({ scheme }) => scheme === 'leave-one-site-out')
  return [
    ['1', 'A reporting guideline was followed', 0.0368],
    ['2', 'Eligibility gives a representative cohort', 0.0735],
    ['3', 'A sound, well-defined reference standard', 0.0919],
    ['4', 'More than one centre', 0.0438, severalCentres(evidence)],
    ['5', 'Imaging as in clinical practice', 0.0292],
    ['6', 'Acquisition protocol', 0.0438, answers.acquisition(evidence)],
    ['7', 'Time between the scan and the reference standard', 0.0292],
    ['8', 'Method of segmentation', 0.0337, answers.segmentation(evidence)],
    ['9', 'Automatic segmentation evaluated', 0.0225, masks.evaluated],
    ['10', 'Test masks from one reader or one tool', 0.0112, masks.single],
    ['11', 'Preprocessing described', 0.0622, measured('Methods: Images and preprocessing.')],
    [
      '12',
      'Standardised extraction software',
      0.0311,
      measured(`${facts.versions[0].join(' ')}. Methods: Regions and features.`),
    ],
    ['13', 'Extraction settings reported', 0.0415, measured(cite('feature-settings'))],
    ['14', 'Unstable features removed', 0.02, robustFeatures(evidence)],
    ['15', 'Redundant features removed', 0.02, redundantFeatures(evidence)],
    ['16', 'Number of features suits the sample size', 0.03, dimensionality(evidence)],
    [
      '17',
      'Robustness of end-to-end deep learning',
      0.02,
      inapplicable('The model reads features, not images.'),
    ],
    ['18', 'Data divided without leaks', 0.0599, answers.dataSplit(evidence)],
    [
      '19',
      'Confounders handled',
      0.03,
      answers.confounders(evidence) ?? lacking('No clinical variable, volume or site was given.'),
    ],
    [
      '20',
      'Suitable measures of performance',
      0.0352,
      done(cite('performance', 'confusion', 'classes', 'horizons')),
    ],
    ['21', 'Uncertainty', 0.0234, answers.uncertainty(evidence)],
    [
      '22',
      'Calibration',
      0.0176,
      done(cite('calibration')) ?? lacking('It could not be measured.'),
    ],
    ['23', 'One sequence, or proof that several are better', 0.0117, oneSequence(evidence)],
    [
      '24',
      'Compared with a predictor that is not radiomic',
      0.0293,
      answers.otherPredictors(evidence) ?? lacking('No clinical variable or volume was given.'),
    ],
    ['25', 'Compared with a simple model', 0.0176, done(cite('performance'))],
    [
      '26',
      'Internal testing',
      0.0375,
      done(
        `${capitalised(results.validations[0].description)}, with all selection and tuning nested inside.`,
      ),
    ],
    [
      '27',
      'External testing',
      0.0749,
      partly(
        bySite && 'Each site was held out in turn, but the final model was trained on all of them.',
      ) ?? lacking('Validate the model file on the patients of another centre.'),
    ],
    ['28', 'Data shared', 0.0075],
    ['29', 'Code shared', 0.0075],
    ['30', 'Model shared', 0.0075],
  ]
}

/** A summary of the METRICS conditions, and of how much of the score the run can answer. */
export function metricsSummary(items: readonly WeightedItem[]): string {
  const weightOf = (...wanted: Status[]): number =>
    sum(
      items.map(([, , weight, answer]) =>
        wanted.includes(answer?.status ?? 'author') ? weight : 0,
      ),
    )
  const share = (...wanted: Status[]): string =>
    percent(weightOf(...wanted) / (1 - weightOf('inapplicable')))
  return `The score is the weight of the items that are met, divided by the weight of those that apply. This run meets ${share('done')} by itself. The items that are left to the author are worth a further ${share('partly', 'author')}. Items 8 to 10 apply only with segmentation, item 9 only if that is fully automatic, item 12 only to hand-crafted features, items 14 to 16 only to a table of features, and item 17 only to end-to-end deep learning.`
}
