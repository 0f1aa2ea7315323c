import { questionOf } from '../figures/question'
import { metricName } from '../figures/results/wording'
import { counted, estimateText } from '../figures/text'
import { choiceOfModelText, missingText, outputText, usesStep } from '../study/model-methods'
import * as answers from './answers'
import { done, type Evidence, inapplicable, type Item, partly } from './items'

/** The 27 items of TRIPOD+AI, with their parts. */
export function tripodItems(evidence: Evidence): Item[] {
  const { results, facts, cite } = evidence
  const { cohort, headline } = results
  const measured = (text: string): Item[2] => answers.ofMeasured(evidence, text)
  const events = cohort.events === null ? '' : `, of whom ${cohort.events} had an event`
  const external = inapplicable('No separate data were evaluated.')
  // The group tables always have a row for all patients, so they are cited only if there are
  // groups.
  const groups = results.groups?.length ? cite('subgroups', 'group*') : cite('subgroups')
  const sites = cohort.sites.length > 1 && cite('sites*', 'group*')
  const harmonised = usesStep(results, 'combat')
    ? 'ComBat harmonised the sites within each fold.'
    : ''
  return [
    ['1–2', 'Title and abstract'],
    ['3a–3c', 'Clinical context, intended use and known inequalities'],
    [
      '4',
      'Aims',
      done('A model was developed and validated internally.', questionOf(results, facts)),
    ],
    ['5a–5b', 'Sources and dates of the data'],
    ['6a–6c', 'Setting, eligibility and treatments'],
    [
      '7',
      'Preparing and checking the data',
      measured(`Methods: Images and preprocessing. ${cite('quality')}`),
    ],
    ['8a', 'Outcome', answers.outcome(evidence)],
    ['8b–8c', 'Who assessed the outcome, and whether blind'],
    ['9a', 'The first choice of predictors'],
    [
      '9b',
      'Definitions of the predictors',
      measured(`Methods: Regions and features. ${cite('feature-settings')}`),
    ],
    ['9c', 'Who assessed the predictors'],
    ['10', 'Sample size', answers.sampleSize(evidence)],
    ['11', 'Missing data', done(missingText(facts))],
    ['12a', 'How the data were used', answers.dataSplit(evidence)],
    ['12b', 'Handling of the predictors', done(cite('pipelines'))],
    ['12c', 'Building the model', done(choiceOfModelText(results), cite('pipelines'))],
    ['12d', 'Differences between centres', done(sites, harmonised)],
    ['12e', 'Measures of performance', done(answers.statisticsMethods)],
    ['12f–12g', 'Updating and applying a model under evaluation', external],
    ['13', 'Class imbalance', answers.classBalance(evidence)],
    ['14', 'Fairness', partly(groups, 'Add which groups matter for fairness, and why.')],
    ['15', 'What the model gives', done(outputText(results))],
    ['16', 'Development against evaluation data', external],
    ['17', 'Ethics and consent'],
    ['18a–18f', 'Funding, interests, protocol, registration and sharing'],
    ['19', 'Involvement of patients and the public'],
    ['20a–20b', 'Flow and characteristics of the patients', done(cite('patient-flow', 'cohort'))],
    ['20c', 'Evaluation data compared', external],
    ['21', 'Numbers analysed', done(`${counted(cohort.patients, 'patient')}${events}.`)],
    [
      '22',
      'The full model',
      done(cite('model-*', 'nomogram-model*')) ??
        partly(
          facts.modelNotice ?? 'It is in the file model.gyrus.',
          `Add the terms of access.${results.signature ? ` The signature is printed in full: ${cite('signature*', 'nomogram-signature*')}` : ''}`,
        ),
    ],
    [
      '23a',
      'Performance',
      done(
        `The ${metricName(cohort)} is ${estimateText(headline)}.`,
        cite('performance', 'subgroups', 'group*'),
      ),
    ],
    ['23b', 'Performance in each centre', done(sites)],
    ['24', 'Results of updating', external],
    ['25', 'Interpretation'],
    ['26', 'Limits', answers.limits(evidence)],
    ['27a–27c', 'Use in practice, and next steps'],
  ]
}
