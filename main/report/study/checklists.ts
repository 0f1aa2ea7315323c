import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'
import type { Block } from '../document'
import { metricName } from '../figures/results/wording'
import { counted, estimateText, listed } from '../figures/text'
import {
  balanceText,
  baselinesText,
  choiceOfModelText,
  intervalsText,
  measuresText,
  missingText,
  outcomeText,
  outputText,
  usesStep,
  validationText,
} from './model-methods'

/** An item's number, its subject in our words, and what the run can say of it. */
type Item = readonly [number: string, subject: string, answer?: string | false]

/** Names the tables and figures with these ids that the report has, by their numbers. */
export type Cite = (...ids: string[]) => string

function clearItems(results: Results, facts: ReportFacts, cite: Cite): Item[] {
  const { cohort, settings } = results
  const imaged = (facts.run?.account.exams ?? 0) > 0
  const software = listed(facts.versions.slice(0, 1).map((pair) => pair.join(' ')))
  const classes = cohort.kind === 'classes'
  return [
    ['1–3', 'title, abstract and keywords'],
    ['4–5', 'background and rationale'],
    ['6', 'aim', facts.question !== '' && facts.question],
    ['7', 'guidelines followed'],
    ['8', 'ethics and consent'],
    ['9', 'how the sample size was decided'],
    ['10', 'retrospective or prospective design'],
    ['11', 'who was eligible'],
    ['12', 'a diagram of the pipeline'],
    ['13–14', 'origin of the data and its earlier use'],
    ['15', 'how the data were divided', validationText(results)],
    ['16', 'scanners and acquisition'],
    [
      '17',
      'definitions of the clinical predictors',
      cohort.covariates.length === 0 && 'None was used.',
    ],
    ['18', 'outcome', `${outcomeText(results, facts)} The author must add how it was established.`],
    ['19–20', 'how and by whom regions were outlined'],
    ['21', 'preprocessing', imaged && 'Methods: Images and preprocessing.'],
    ['22', 'resampling', imaged && 'Methods: Regions and features.'],
    ['23–24', 'grey levels and filtered images', imaged && cite('feature-settings')],
    ['25', 'extraction software', imaged && `${software}.`],
    ['26', 'feature families', imaged && cite('feature-settings')],
    ['27', 'number of features', `${cohort.features} in all.`],
    ['28', 'defaults', imaged && 'The study.yaml of the run spells out every default.'],
    ['29', 'missing data', missingText(facts)],
    ['30', 'class imbalance', classes ? balanceText(results) : 'Does not apply to survival.'],
    [
      '31',
      'reliability of the outlines',
      usesStep(results, 'robustness') &&
        `Features were filtered by their agreement between masks. ${cite('pipelines')}`,
    ],
    ['32–33', 'scaling and selection', cite('pipelines')],
    ['34–35', 'learners and their tuning', cite('pipelines')],
    [
      '36',
      'confounders',
      usesStep(results, 'combat') &&
        'Sites were harmonised by ComBat within each fold. Other confounders are for the author.',
    ],
    ['37', 'choice of the model', choiceOfModelText(results)],
    ['38', 'internal or external testing', 'Internal only.'],
    ['39', 'measures of performance', measuresText(results)],
    ['40', 'uncertainty', intervalsText(results)],
    [
      '41',
      'statistical comparisons',
      `Paired on the same folds, and not adjusted for their number. ${cite('performance', 'tests-1')}`,
    ],
    ['42', 'comparison with other predictors', baselinesText(results)],
    [
      '43',
      'explaining the model',
      settings.importance &&
        cite('importance', 'tree-1', 'weights-1', 'fitted-hazard-ratios-1', 'selected-features'),
    ],
    ['44', 'characteristics of the patients', cite('cohort')],
    ['45', 'flow of patients', `${cite('patient-flow')} It starts where Gyrus was given the data.`],
    ['46', 'statistics of the features', cite('stability-1', 'selected-features')],
    ['47–48', 'performance, and that of other predictors', cite('performance', 'discrimination')],
    ['49–51', 'discussion'],
    [
      '52',
      'strengths and limits',
      'Limits lists those that Gyrus can see; the rest are for the author.',
    ],
    ['53–58', 'sharing images, features, settings, code and the model'],
  ]
}

function tripodItems(results: Results, facts: ReportFacts, cite: Cite): Item[] {
  const { cohort, headline, subgroups } = results
  const imaged = (facts.run?.account.exams ?? 0) > 0
  const events = cohort.events === null ? '' : `, of whom ${cohort.events} had an event`
  const external = 'Does not apply: no separate data were evaluated.'
  return [
    ['1–2', 'title and abstract'],
    ['3a–3c', 'clinical context, intended use and known inequalities'],
    ['4', 'aims', `A model was developed and validated internally. ${facts.question}`],
    ['5a–5b', 'sources and dates of the data'],
    ['6a–6c', 'setting, eligibility and treatments'],
    [
      '7',
      'preparing and checking the data',
      imaged && `Methods: Images and preprocessing. ${cite('quality')}`,
    ],
    [
      '8a',
      'outcome',
      `${outcomeText(results, facts)} The author must add how and when it was assessed.`,
    ],
    ['8b–8c', 'who assessed the outcome, and whether blind'],
    ['9a', 'the first choice of predictors'],
    [
      '9b',
      'definitions of the predictors',
      imaged && `Methods: Regions and features. ${cite('feature-settings')}`,
    ],
    ['9c', 'who assessed the predictors'],
    ['10', 'why the sample is large enough'],
    ['11', 'missing data', missingText(facts)],
    ['12a', 'how the data were used', validationText(results)],
    ['12b', 'handling of the predictors', cite('pipelines')],
    ['12c', 'building the model', `${choiceOfModelText(results)} ${cite('pipelines')}`],
    ['12d', 'handling differences between centres'],
    ['12e', 'measures of performance', measuresText(results)],
    ['12f–12g', 'updating and applying a model under evaluation', external],
    [
      '13',
      'class imbalance',
      cohort.kind === 'classes' ? balanceText(results) : 'Does not apply to survival.',
    ],
    ['14', 'fairness'],
    ['15', 'what the model gives', outputText(results)],
    ['16', 'development against evaluation data', external],
    ['17', 'ethics and consent'],
    ['18a–18f', 'funding, interests, protocol, registration and sharing'],
    ['19', 'involvement of patients and the public'],
    ['20a–20b', 'flow and characteristics of the patients', cite('patient-flow', 'cohort')],
    ['20c', 'evaluation data compared', external],
    ['21', 'numbers analysed', `${counted(cohort.patients, 'patient')}${events}.`],
    [
      '22',
      'the full model',
      `The model file, model.gyrus; terms of access are for the author. ${cite('selected-features')}`,
    ],
    [
      '23a',
      'performance',
      `The ${metricName(cohort)} is ${estimateText(headline)}. ${cite('performance', ...(subgroups.length > 0 ? ['subgroups'] : []))}`,
    ],
    ['23b', 'performance by centre'],
    ['24', 'results of updating', external],
    ['25', 'interpretation'],
    ['26', 'limits', 'Limits lists those that Gyrus can see; the rest are for the author.'],
    ['27a–27c', 'use in practice, and next steps'],
  ]
}

function checklist(name: string, source: string, items: readonly Item[]): Block[] {
  const left = items
    .filter(([, , answer]) => !answer)
    .map(([number, subject]) => `${number} ${subject}`)
  return [
    {
      table: {
        id: `checklist-${name.toLowerCase().replace('+', '-')}`,
        title: `${name}: what this run answers`,
        caption: `Numbered as in ${source}. The wording is ours, so use the published checklist for a submission.`,
        section: 'quality',
        columns: [
          ['Item', 'text'],
          ['Subject', 'text'],
          ['Answer', 'text'],
        ],
        rows: items.flatMap(([number, subject, answer]) =>
          answer ? [[number, subject, answer]] : [],
        ),
      },
    },
    `${name} items left for the author: ${left.join('; ')}.`,
  ]
}

export function checklists(results: Results, facts: ReportFacts, cite: Cite): Block[] {
  return [
    ...checklist(
      'CLEAR',
      'Kocak et al., Insights into Imaging 2023;14:75 (doi:10.1186/s13244-023-01415-8)',
      clearItems(results, facts, cite),
    ),
    ...checklist(
      'TRIPOD+AI',
      'Collins et al., BMJ 2024;385:e078378 (doi:10.1136/bmj-2023-078378)',
      tripodItems(results, facts, cite),
    ),
  ]
}
