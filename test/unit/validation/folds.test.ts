import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Random } from '../../../main/engine/statistics/random'
import { patientFolds } from '../../../main/engine/validation/splitting/folds'
import { schemes } from '../../../main/engine/validation/splitting/schemes'
import { syntheticCohort } from '../../support/synthetic-cohort'

const rows = fc.array(fc.record({ patient: fc.nat(14), label: fc.nat(2), site: fc.nat(2) }), {
  minLength: 12,
  size: 'medium',
})

const cohortOf = (list) => ({
  patients: list.map(({ patient }) => `P${patient}`),
  sites: list.map(({ site }, row) => `S${row < 2 ? row : site}`),
  outcome: {
    kind: 'classes',
    classes: ['a', 'b', 'c'],
    labels: Int32Array.from(list, ({ label }) => label),
  },
})

const split = (id, cohort, params = {}) => {
  const scheme = schemes.find((own) => own.id === id)
  return scheme.split(cohort, scheme.params.parse(params), new Random(1))
}

const classCounts = ({ outcome }, some) =>
  outcome.classes.map((_, label) => some.filter((row) => outcome.labels[row] === label).length)

it.each([...schemes.map(({ id }) => [id, {}]), ['bootstrap', { test: 'half' }]])(
  '%s %j never trains on a held-out patient, nor holds a row out twice',
  (id, params) => {
    const property = fc.property(rows, (list) => {
      const cohort = cohortOf(list)
      const folds = split(id, cohort, params)
      for (const { training, heldOut } of folds) {
        const held = new Set(Array.from(heldOut, (row) => cohort.patients[row]))
        expect([...training].filter((row) => held.has(cohort.patients[row]))).toEqual([])
      }
      const tested = folds.flatMap(({ heldOut }) => [...heldOut])
      expect(new Set(tested).size).toBe(tested.length)
      if (!['hold-out', 'bootstrap'].includes(id)) expect(tested).toHaveLength(list.length)
    })
    fc.assert(property, { seed: 1, numRuns: 40 })
  },
)

it('shares each class evenly among the folds', () => {
  const cohort = syntheticCohort({ sizes: [10, 25, 5], features: 1 })
  const counts = patientFolds(cohort, 5, new Random(1)).map(({ heldOut }) =>
    classCounts(cohort, heldOut),
  )
  expect(counts).toEqual(Array(5).fill([2, 5, 1]))
})

it('makes fewer folds rather than folds of one patient', () => {
  expect(
    split('k-fold', syntheticCohort({ sizes: [3, 5], features: 1 }), { folds: 10 }),
  ).toHaveLength(4)
})

it('gives every rebalanced leave-one-out training set the same class counts', () => {
  const cohort = syntheticCohort({ sizes: [4, 9, 6], features: 1 })
  const counts = split('leave-one-out', cohort).map(({ training }) => classCounts(cohort, training))
  expect(counts).toEqual(Array(19).fill([3, 8, 5]))
})
