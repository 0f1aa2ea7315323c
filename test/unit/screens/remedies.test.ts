import { expect, test } from 'vitest'
import { validating } from '../../../main/contract/api/models'
import { parseInput } from '../../../main/contract/parse-input'
import { studySettings } from '../../../main/contract/study'
import { unsuitedToOutcome } from '../../../main/rules/suited-to-outcome'
import { pathOfSetting, withSetting } from '../../../renderer/components/remedies/settings'
import { schemaOf } from '../../../renderer/components/schema-form/schema'
import { numberAdvice, typedNumber } from '../../../renderer/components/controls/typed-number'

const schema = schemaOf(studySettings)
const study = studySettings.parse({
  analysis: { models: [{ steps: [{ use: 'combat' }], learner: { use: 'svm' } }] },
})
const set = (setting, text) => withSetting(schema, study, setting.split('.'), text)

test("a remedy's value is set as its setting takes it, and nothing else changes", () => {
  expect(set('sequences', 't1,t2')).toEqual({ ...study, sequences: ['t1', 't2'] })
  expect(set('labels', 'brats')).toEqual({ ...study, labels: 'brats' })
  expect(set('analysis.survivalCut', '365').analysis.survivalCut).toBe(365)
  expect(set('analysis.audit', 'true').analysis.audit).toBe(true)
  const [model] = study.analysis.models
  expect(set('analysis.models.0.steps.0.newSite', 'leave').analysis.models).toEqual([
    { ...model, steps: [{ ...model.steps[0], newSite: 'leave' }] },
  ])
  expect(set('analysis.models.0.learner.use', 'lda').analysis.models[0].learner).toEqual({
    use: 'lda',
  })
  expect(set('sequenceNames', 't1=T1')).toBeUndefined()
})

test('a setting is found in the group that holds it', () => {
  const paths = ['site', 'unit', 'sheet', 'repair'].map((own) =>
    pathOfSetting(schemaOf(validating), own),
  )
  expect(paths).toEqual([['site'], ['survival', 'unit'], ['reading', 'sheet'], undefined])
})

test('the forms withhold what does not suit the outcome', () => {
  const withheld = (outcome, analysis = {}) => [
    ...unsuitedToOutcome(studySettings.parse({ outcome, analysis })),
  ]
  expect(withheld({ use: 'survival' })).toEqual(expect.arrayContaining(['svm', 't-test', 'smote']))
  expect(withheld({ use: 'survival' })).not.toContain('coxnet')
  expect(withheld({ use: 'survival' }, { survivalCut: 300 })).toEqual(withheld({ use: 'labels' }))
  expect(withheld({ use: 'labels' })).toContain('coxnet')
})

test.each([
  ['0,01', 0.01],
  ['0,001', 0.001],
  [' -1.2 ', -1.2],
  [',5', 0.5],
  ['1e-4', 0.0001],
  ['1.000', 1],
  ['1,000', NaN],
  ['1,000.5', NaN],
  ['1 000', NaN],
  ['0x10', NaN],
  ['1e999', NaN],
  ['', NaN],
])('"%s" is typed as %d', (text, number) => {
  expect(typedNumber(text)).toBe(number)
})

test('a doubtful number is offered both ways', () => {
  expect(numberAdvice('1,500')).toBe('Write 1500 or 1.500.')
})

test.each([
  [{ seed: -1 }, 'seed: Give 0 or more.'],
  [{ seed: 1.5 }, 'seed: Give a whole number.'],
  [{ name: '' }, 'name: Fill this in.'],
  [{ exams: 'all' }, 'exams: Give one of: first, each.'],
  [{ covariates: 'age' }, 'covariates: Give a list.'],
  [{ sede: 1 }, 'There is no setting "sede" here. Check the spelling.'],
  [{ analysis: { validation: [] } }, 'analysis.validation: Give at least 1 item.'],
])('a schema refuses %j in plain words', (value, words) => {
  expect(() => parseInput(studySettings, value, 'a.yaml')).toThrow(`a.yaml: ${words}`)
})
