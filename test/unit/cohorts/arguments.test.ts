import { expect, test } from 'vitest'
import { addCondition, namingOf } from '../../../main/cli/cohort-arguments'

test.each([
  ['age >= 60', { field: 'age', is: '>=', values: ['60'] }],
  ['WHO grade=2|3', { field: 'WHO grade', is: '=', values: ['2', '3'] }],
  ['site~leeds', { field: 'site', is: 'contains', values: ['leeds'] }],
  ['mask is missing', { field: 'mask', is: 'missing', values: [] }],
])('the condition %s', (text, condition) => {
  expect(addCondition(text)).toEqual([condition])
})

test('label names', () => {
  expect(namingOf('1=core, 2=oedema')).toEqual({ 1: 'core', 2: 'oedema' })
  expect(() => namingOf('bratz')).toThrow('Give brats')
})
