import { expect, it } from 'vitest'
import { sidesOf, withSide } from '../../../renderer/screens/study/class-edits'

const mutations = ['R132H', 'R132C', 'R132G', 'R172K']
const values = ['wildtype', ...mutations, 'pending']

it('puts no value in a class unasked', () => {
  const first = withSide([], values, 0, ['wildtype'])
  expect(sidesOf(first, values)).toEqual([['wildtype'], []])
  expect(withSide(first, values, 1, mutations)).toEqual([
    { name: 'wildtype', values: ['wildtype'] },
    { name: 'not wildtype', values: mutations },
  ])
  expect(withSide(first, values, 0, [])).toEqual([])
})

it("moves a value from the other class, and keeps the user's own name", () => {
  const classes = [
    { name: 'wildtype', values: [] },
    { name: 'mutant', values: mutations },
  ]
  expect(withSide(classes, values, 0, ['wildtype', 'R172K'])).toEqual([
    { name: 'wildtype or R172K', values: ['wildtype', 'R172K'] },
    { name: 'mutant', values: ['R132H', 'R132C', 'R132G'] },
  ])
})

it('does not show classes that it could not show truly', () => {
  const named = (...names) => names.map((name) => ({ name, values: [] }))
  expect(sidesOf([...named('wildtype'), { name: 'mutant', values: ['R*'] }], values)).toBeNull()
  expect(sidesOf(named('wildtype', 'R132H', 'R132C'), values)).toBeNull()
})
