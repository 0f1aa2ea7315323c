import fc from 'fast-check'
import { expect, test } from 'vitest'
import { leadingEigenpairs } from '../../../main/engine/learning/eigen/symmetric'
import { principalComponents } from '../../../main/engine/learning/principal-axes'
import { addScaled, dot, range, vectors } from '../../../main/engine/learning/vectors'
import { Random } from '../../../main/engine/statistics/random'

/** A matrix with these eigenvalues: a diagonal one, mixed by random plane rotations. */
function matrixWith(spectrum, rotations, random) {
  const size = spectrum.length
  const matrix = vectors(size, size)
  random.shuffle([...spectrum]).forEach((value, i) => (matrix[i][i] = value))
  for (let n = 0; n < rotations; n++) {
    const [i, j, angle] = [random.integer(size), random.integer(size), 7 * random.uniform()]
    if (i === j) continue
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
    const turn = (a, b) => [cos * a - sin * b, sin * a + cos * b]
    for (const row of matrix) [row[i], row[j]] = turn(row[i], row[j])
    for (let k = 0; k < size; k++) [matrix[i][k], matrix[j][k]] = turn(matrix[i][k], matrix[j][k])
  }
  return matrix
}

/** The worst errors of the values, of Av = λv and of the vectors' orthonormality. */
function errorsOf(matrix, spectrum) {
  const expected = [...spectrum].sort((a, b) => b - a)
  const pairs = leadingEigenpairs(matrix, (values) => values.length)
  expect(pairs.vectors).toHaveLength(spectrum.length)
  const worst = { value: 0, residual: 0, angle: 0 }
  pairs.vectors.forEach((vector, k) => {
    const gap = Float64Array.from(matrix, (row) => dot(row, vector) / expected[0])
    addScaled(gap, -pairs.values[k] / expected[0], vector)
    worst.value = Math.max(worst.value, Math.abs(pairs.values[k] - expected[k]) / expected[0])
    worst.residual = Math.max(worst.residual, Math.sqrt(dot(gap, gap)))
    for (let j = 0; j <= k; j++)
      worst.angle = Math.max(worst.angle, Math.abs(dot(vector, pairs.vectors[j]) - Number(j === k)))
  })
  return worst
}

const spectra = {
  spread: (_, random) => random.uniform(),
  equal: () => 1,
  'three values': (k) => 1 + (k % 3),
  'low rank': (k) => (k < 3 ? k + 1 : 0),
  graded: (k) => 0.6 ** k,
  'nearly equal': (k) => 1 + k * 1e-15,
  'close pairs': (k) => 1 + (k >> 1) + (k % 2) * 1e-13,
  'one dominant': (k, random) => (k === 0 ? 1 : 1e-9 * random.uniform()),
}

test.each(Object.keys(spectra))('eigenpairs meet their definition: %s eigenvalues', (kind) => {
  const property = fc.property(
    fc.integer({ min: 1, max: 70 }),
    fc.constantFrom(0, 0.5, 20),
    fc.constantFrom(1, 1e-200, 1e200),
    fc.nat(),
    (size, mixing, scale, seed) => {
      const random = new Random(seed)
      const spectrum = range(size).map((k) => scale * spectra[kind](k, random))
      const worst = errorsOf(matrixWith(spectrum, mixing * size, random), spectrum)
      expect(worst.value).toBeLessThan(1e-13)
      expect(worst.residual).toBeLessThan(1e-11)
      expect(worst.angle).toBeLessThan(1e-10)
    },
  )
  fc.assert(property, { seed: 1, numRuns: 25 })
})

test('only the pairs that are asked for are found, and a matrix of zeros has none', () => {
  const matrix = [Float64Array.of(2, 1), Float64Array.of(1, 2)]
  const { values, vectors: found } = leadingEigenpairs(matrix, () => 1)
  expect([...values]).toEqual([expect.closeTo(3, 14)])
  expect([...found[0]].map(Math.abs)).toEqual([0, 1].map(() => expect.closeTo(Math.SQRT1_2, 14)))
  expect(leadingEigenpairs(vectors(3, 3), () => 3).vectors).toEqual([])
})

test('many copies of a few unrelated columns give as many equal eigenvalues', () => {
  // Copies make an eigenvalue far greater than any entry, and so coarser in its rounding.
  const indicator = (j) =>
    Float64Array.from({ length: 54 }, (_, row) => Number(row % 15 === j >> 3))
  const columns = range(120).map(indicator)
  const { axes } = principalComponents(columns, 54, { variance: 1 })
  // Nine groups have four rows and six have three. A contrast within either kind has 8 × that.
  const countOf = (squares) =>
    axes.filter((axis) => Math.abs(axis.squares - squares) < 1e-10).length
  expect([axes.length, countOf(32), countOf(24)]).toEqual([14, 8, 5])
})
