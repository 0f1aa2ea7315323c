import { describe, expect, test } from 'vitest'
import { InputError } from '../../../main/engine/input-error'
import { learners } from '../../../main/engine/learning/learners'
import { selectors } from '../../../main/engine/learning/selectors'
import { steps } from '../../../main/engine/learning/steps'
import { Random } from '../../../main/engine/statistics/random'
import { planAnalysis } from '../../../main/engine/validation/plan'
import { analysisSettings } from '../../../main/engine/validation/settings'
import { withSettings } from '../../support/messages'
import { patient, planned } from '../../support/planned-cohort'
import { analyseHere, syntheticCohort, withSurvival } from '../../support/synthetic-cohort'

/** Twenty patients at two centres, each with an age of their own. All die within 200 days. */
const cohort = (change = () => ({})) =>
  Array.from({ length: 20 }, (_, id) =>
    patient(id, {
      variables: {
        Grade: id % 2 ? 'II' : 'IV',
        centre: id < 10 ? 'A' : 'B',
        age: id,
        ...change(id),
      },
      days: 10 * (id + 1),
    }),
  )
const grade = { use: 'classes', variable: 'Grade' }
const survival = { use: 'survival' }
const model = (settings) => ({ analysis: { models: [settings] } })
const combat = (newSite) => ({ steps: [{ use: 'combat', newSite }] })
const bySite = { validation: [{ use: 'leave-one-site-out' }] }
const problemsOf = (study, patients = cohort()) =>
  planned({ outcome: grade, ...study }, patients, ['overall']).problems.map(withSettings)

test.each([
  ['ComBat with no site', model(combat()), /ComBat needs the site.*\[site]/],
  [
    'leaving out sites with none',
    { analysis: bySite },
    /two sites.*\[site] \[analysis.validation.0.use=k-fold]/,
  ],
  [
    'ComBat that refuses every site left out',
    { site: 'centre', analysis: { ...bySite, models: [combat('refuse')] } },
    /site "A".*\[analysis.models.0.steps.0.newSite=leave] \[.*=estimate]/,
  ],
  [
    'robustness with no replicates',
    model({ steps: [{ use: 'robustness' }] }),
    /second reader.*\[replicates]/,
  ],
  [
    'robustness with no second reader',
    { replicates: { readers: true }, ...model({ steps: [{ use: 'robustness' }] }) },
    /second reader/,
  ],
  [
    'an arm that matches nothing',
    { analysis: { arms: [{ name: 'all' }, { name: 'x', features: ['t2_*'] }] } },
    /no feature matches "t2_\*".*\[analysis.arms.1.features]/,
  ],
  [
    'an unknown tuned parameter',
    model({ learner: { use: 'knn' }, tune: [{ entry: 'knn', parameter: 'kay', values: [1] }] }),
    /cannot tune "kay".*its parameters are: .*\[analysis.models.0.tune]/,
  ],
  [
    'a selector within another',
    model({
      selectors: [{ use: 'intersection', of: [{ use: 'lasso' }, { use: 'univariate-cox' }] }],
    }),
    /"univariate-cox" cannot.*\[analysis.models.0.selectors.0.of.1]/,
  ],
  ['subgroups by a number', { analysis: { subgroups: ['age'] } }, /"age" has 20 values/],
  ['a cut of classes', { analysis: { survivalCut: 100 } }, /needs a survival outcome/],
  [
    'a cut past every patient',
    { outcome: survival, analysis: { survivalCut: 5000 } },
    /"long" has 0.*\[analysis.survivalCut]/,
  ],
  [
    'a survival learner after a cut',
    { outcome: survival, analysis: { survivalCut: 100, models: [{ learner: { use: 'coxnet' } }] } },
    /"coxnet" cannot be used when the outcome is classes/,
  ],
  [
    'accuracy of survival',
    { outcome: survival, analysis: { inner: { metric: 'accuracy' } } },
    /no accuracy/,
  ],
  [
    'too many columns for Cox',
    { outcome: survival, ...model({ learner: { use: 'cox' } }) },
    /at most 200 columns/,
  ],
  [
    'labels with no scans',
    { outcome: { use: 'labels' }, measurements: [], covariates: ['age'] },
    /classifies labels, and it measures no scan/,
  ],
  [
    'a reference that no exam has',
    { preprocessing: { reference: 't2' } },
    /aligns its scans to t2/,
  ],
])('the check finds %s', (_, study, problem) => {
  expect(problemsOf(study)).toEqual([expect.stringMatching(problem)])
})

test.each([
  ['a class of two', {}, (id) => ({ Grade: id < 2 ? 'II' : 'IV' }), /"II" has 2/],
  [
    'sites that each have one class',
    { site: 'centre', analysis: bySite },
    (id) => ({ Grade: id < 10 ? 'II' : 'IV' }),
    /no set of tested patients has two classes/,
  ],
  [
    'a site of one patient under ComBat',
    { site: 'centre', ...model(combat('refuse')) },
    (id) => (id === 0 ? { centre: 'C' } : {}),
    /not fitted to the site "C"/,
  ],
])('the check finds %s', (_, study, change, problem) => {
  expect(problemsOf(study, cohort(change))).toEqual([expect.stringMatching(problem)])
})

test.each([
  { site: 'centre', ...model(combat('refuse')) },
  { site: 'centre', analysis: { ...bySite, models: [combat('estimate')] } },
  { replicates: { marginsMm: [1] }, ...model({ steps: [{ use: 'robustness' }] }) },
  { outcome: survival, ...model({ selectors: [{ use: 'lasso' }], learner: { use: 'cox' } }) },
  { outcome: survival, analysis: { survivalCut: 100, subgroups: ['centre'] } },
  { outcome: { use: 'labels' } },
])('it passes %j', (study) => {
  expect(problemsOf(study)).toEqual([])
})

describe.each([
  ['classes', grade],
  ['survival', survival],
])('for %s', (kind, outcome) => {
  test('every entry is refused just where its table says so', () => {
    const tables = {
      steps,
      selectors: selectors.filter(({ id }) => id !== 'intersection'),
      learners,
    }
    for (const [key, table] of Object.entries(tables)) {
      for (const { id, outcomes } of table) {
        const settings = key === 'learners' ? { learner: { use: id } } : { [key]: [{ use: id }] }
        const refused = problemsOf({ outcome, ...model(settings) }).some((own) =>
          own.includes('cannot be used'),
        )
        expect(refused, id).toBe(!outcomes.includes(kind))
      }
    }
  })
})

test('all problems are found at once', () => {
  const analysis = {
    ...bySite,
    models: [{ ...combat(), learner: { use: 'coxnet' } }],
    arms: [{ name: 'x', features: ['nothing'] }],
    subgroups: ['age'],
  }
  const patients = cohort((id) => ({ Grade: id < 2 ? 'II' : 'IV' }))
  expect(problemsOf({ sequences: ['t2'], covariates: ['kps'], analysis }, patients)).toEqual(
    [/sequence t2/, /kps/, /"II" has 2/, /"age"/, /two sites/, /"nothing"/, /ComBat/, /coxnet/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  )
})

test('the check finds frames that no series has', () => {
  const patients = cohort()
  for (const { exams } of patients) exams[0].scans[0].summary.frames = 8
  const of = (baselineFrames) =>
    problemsOf(
      {
        sequences: ['flair'],
        measurements: [{ use: 'frames', sequences: ['flair'], baselineFrames }],
      },
      patients,
    )
  expect(of([0, 3])).toEqual([])
  expect(of([0, 9])).toEqual([expect.stringContaining('last frame, which is 7')])
})

test('whatever passes the check is analysed without a refusal', () => {
  const outcomes = { passed: 0, refused: 0 }
  for (let seed = 0; seed < 50; seed++) {
    const random = new Random(`check ${seed}`)
    const oneOf = (...choices) => choices[random.integer(choices.length)]
    const classed = syntheticCohort({ sizes: [oneOf(2, 3, 4, 8), oneOf(3, 8)], features: 3, seed })
    const siteCount = oneOf(0, 2, 4, 4)
    const sites = siteCount
      ? classed.patients.map(() => `S${random.integer(siteCount)}`)
      : undefined
    const dataset = { ...oneOf(classed, withSurvival(classed)), sites }
    const learner = { use: dataset.outcome.kind === 'classes' ? 'lda' : 'cox' }
    const steps = oneOf([], [{ use: 'combat', newSite: oneOf('refuse', 'leave', 'estimate') }])
    const validation = oneOf(
      { use: 'k-fold', folds: oneOf(2, 10), repeats: 1 },
      { use: 'leave-one-out' },
      { use: 'leave-one-site-out' },
      { use: 'hold-out', share: oneOf(0.1, 0.8) },
      { use: 'bootstrap', repeats: 2 },
    )
    const settings = {
      models: [{ steps, learner }, ...oneOf([], [{ learner }])],
      validation: [validation],
      permutations: oneOf(0, 0, 2),
      subgroups: oneOf([], [], ['half']),
    }
    const variables = [{ name: 'half', values: dataset.patients.map((_, row) => `${row % 2}`) }]
    try {
      planAnalysis({ dataset, variables }, analysisSettings.parse(settings), 1)
    } catch (error) {
      expect(error).toBeInstanceOf(InputError)
      outcomes.refused++
      continue
    }
    expect
      .soft(
        () => analyseHere({ dataset, variables }, settings),
        `${seed} ${JSON.stringify(settings)}`,
      )
      .not.toThrow()
    outcomes.passed++
  }
  expect(Math.min(outcomes.passed, outcomes.refused)).toBeGreaterThan(10)
})
