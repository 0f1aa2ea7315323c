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
