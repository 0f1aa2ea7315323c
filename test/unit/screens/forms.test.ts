import { describe, expect, test } from 'vitest'
import { studySettings } from '../../../main/contract/study'
import {
  blankOf,
  isOf,
  type Schema,
  schemaOf,
  summaryOf,
  titleOf,
  variantsOf,
} from '../../../renderer/components/schema-form/schema'
import { withoutFlags } from '../../../renderer/components/without-flags'
import { differences } from '../../../renderer/screens/results/differences'

function* everyPart(schema: Schema, path: string): Generator<[string, Schema]> {
  yield [path, schema]
  for (const { properties = {}, items, prefixItems = [] } of variantsOf(schema)) {
    for (const [key, field] of Object.entries(properties)) yield* everyPart(field, `${path}.${key}`)
    for (const item of items ? [items] : prefixItems) yield* everyPart(item, `${path}[]`)
  }
}

describe('the form of a study', () => {
  const schema = schemaOf(studySettings)
  const parts = [...everyPart(schema, 'study')]

  test('has a control for every setting', () => {
    expect(parts.length).toBeGreaterThan(500)
    expect(parts.filter(([, part]) => variantsOf(part).length === 0).map(([path]) => path)).toEqual(
      [],
    )
  })

  test('shows the variant that was chosen, and no other', () => {
    // Label names have a control of their own.
    const mistaken = parts
      .filter(([path]) => path !== 'study.labels')
      .filter(([, part]) =>
        variantsOf(part).some(
          (variant, at, all) => all.findIndex((one) => isOf(one, blankOf(variant))) !== at,
        ),
      )
    expect(mistaken.map(([path]) => path)).toEqual([])
  })

  test('sums up only what differs from the defaults', () => {
    const { items } = schema.properties!.analysis.properties!.validation
    expect(summaryOf(items!, { use: 'k-fold', folds: 10, repeats: 5 })).toBe('k-fold · folds 10')
    expect(['sigmaMm', 'l1Ratio', 'echoTimeMs'].map(titleOf)).toEqual([
      'Sigma (mm)',
      'L1 ratio',
      'Echo time (ms)',
    ])
  })
})

test.each([
  ['Name another in outcome (--outcome NAME). Or not.', 'Name another in outcome. Or not.'],
  [
    'Name them (--labels brats for BraTS (1, 2, 4), or --labels 1=NAME), or rename them.',
    'Name them, or rename them.',
  ],
  ['Left out (see --choose and --duplicates): 3.', 'Left out: 3.'],
  [
    "Left missing where one id's rows disagree; see --exam and --repeated: age.",
    "Left missing where one id's rows disagree: age.",
  ],
  ['Say what each means, with --event-values or --ignored-values.', 'Say what each means.'],
  ['It exists. Choose another name, or give --replace.', 'It exists. Choose another name.'],
  ['It is read in days. If that is wrong, give --unit.', 'It is read in days.'],
  [
    "It is not plain. Give this table's with --unit.",
    "It is not plain. Give this table's under Unit.",
  ],
  [
    'Add it, or name it with --map t2=NAME, or train again.',
    'Add it, or name it under Sequence names, or train again.',
  ],
  [
    'It reads A. Check --target, or say what they mean with --positive and --negative.',
    'It reads A. Check Target, or say what they mean under Positive and Negative.',
  ],
  ['None has it. Check the masks, and --labels.', 'None has it. Check the masks, and Label names.'],
  [
    'Either may be first. Choose with --date-order dmy or mdy.',
    'Either may be first. Choose under Date order.',
  ],
  [
    'It is there. Import with the same --key and --ids as before.',
    'It is there. Import with the same key and ids as before.',
  ],
  [
    'It is missing. Run "gyrus workspace check --repair", and then import.',
    'It is missing. Check and repair it in Workspace care, and then import.',
  ],
  ['It is kept. Import into a new --cohort.', 'It is kept. Import into a new cohort.'],
  [
    'None has one. If it is in "fu", give --censored-time "fu"; or list their status in --ignored-values.',
    'None has one. If it is in "fu", choose it for the censored times; or have their status ignored.',
  ],
  ['It is damaged. Remove it with "gyrus workspace check --repair".', 'It is damaged.'],
  [
    'The id A--b (3) is in /scans/left--right. The left gyrus is not.',
    'The id A--b (3) is in /scans/left--right. The left gyrus is not.',
  ],
])('the window words "%s" without the command line', (message, shown) => {
  expect(withoutFlags(message)).toBe(shown)
})

test('two studies are compared setting by setting', () => {
  const first = { seed: 1, covariates: [], analysis: { validation: [{ folds: 5, repeats: 2 }] } }
  const second = {
    seed: 1,
    covariates: ['age', 'sex'],
    analysis: { validation: [{ folds: 10, repeats: 2 }] },
  }
  expect(differences(first, second)).toEqual([
    ['Analysis › Validation 1 › Folds', '5', '10'],
    ['Covariates', null, 'age, sex'],
  ])
})
