import { Random } from '../../statistics/random'
import { addScaled, dot, vectors } from '../vectors'

/** A symmetric tridiagonal matrix, scaled so that its greatest eigenvalue is at least 1. */
export interface Tridiagonal {
  readonly diagonal: Float64Array
  /** `beside[i]` couples rows i and i + 1. The last is zero. */
  readonly beside: Float64Array
}

const MAX_SWEEPS = 100
/** A square this small is taken as zero, since dividing by it could overflow. */
const VANISHING = 1e-280
const MAX_SOLVES = 12
/** Vectors of eigenvalues that are further apart than this share of the greatest come out orthogonal. */
const CLOSE = 1e-5
/** The greatest ‖Tz − λz‖ of a unit eigenvector, as a share of the greatest eigenvalue. */
const GREATEST_RESIDUAL = 1e-11

/** The first row from `first` on whose coupling to the next is lost in the rounding of their diagonal entries. */
function endOfBlock(values: Float64Array, squares: Float64Array, first: number): number {
  let last = first
  for (; last < values.length - 1; last++) {
    const size = Math.abs(values[last]) + Math.abs(values[last + 1])
    if (squares[last] <= Number.EPSILON ** 2 * (size > 1 ? size * size : 1)) break
  }
  return last
}

/** The eigenvalues, greatest first, by the QL method with implicit shifts (Wilkinson, 1968). */
export function eigenvalues({ diagonal, beside }: Tridiagonal): Float64Array {
  const [values, squares] = [diagonal.slice(), beside.map((coupling) => coupling * coupling)]
  for (let first = 0; first < values.length; first++) {
    for (let sweeps = 0, last; (last = endOfBlock(values, squares, first)) > first; sweeps++) {
      if (sweeps === MAX_SWEEPS) throw new Error('An eigenvalue did not converge.')
      sweep(values, squares, first, last)
    }
  }
  return values.sort().reverse()
}

/**
 * One QL step on rows `first` to `last`: plane rotations chase a bulge from the last row up. In the form of Pal,
 * Walker and Kahan, it keeps the squares of the couplings, sines and cosines, and so takes no square roots.
 */
function sweep(values: Float64Array, squares: Float64Array, first: number, last: number): void {
  const coupling = Math.sqrt(squares[first])
  const slope = (values[first + 1] - values[first]) / (2 * coupling)
  const root = Math.sqrt(slope * slope + 1)
  const shift = values[first] - coupling / (slope + (slope < 0 ? -root : root))
  let shifted = values[last] - shift
  let lead = shifted * shifted
  let sine = 0
  let cosine = 1
  for (let i = last - 1; i >= first; i--) {
    const length = lead + squares[i]
    const earlierCosine = cosine
    const earlier = shifted
    squares[i + 1] = sine * length
    cosine = lead / length
    sine = squares[i] / length
    shifted = cosine * (values[i] - shift) - sine * earlier
    values[i + 1] = earlier + (values[i] - shifted)
    // This divides by the cosine without waiting for it.
    lead = lead > VANISHING ? shifted * shifted * (length / lead) : earlierCosine * squares[i]
  }
  squares[first] = sine * lead
  values[first] = shift + shifted
}

/** Solves (T − shift) x = b in place, by Gaussian elimination with partial pivoting. */
class ShiftedSolver {
  /** The three diagonals of the upper factor, the first as its reciprocals, and the multipliers. */
  private readonly factors: Float64Array[]
  private readonly swapped: Uint8Array

  constructor(
    private readonly matrix: Tridiagonal,
    private readonly leastPivot: number,
  ) {
    this.factors = vectors(4, matrix.diagonal.length)
    this.swapped = new Uint8Array(matrix.diagonal.length)
  }

  factorise(shift: number): void {
    const { matrix, swapped, leastPivot } = this
    const { diagonal, beside } = matrix
    const [reciprocals, second, third, multipliers] = this.factors
    const last = diagonal.length - 1
    let pivot = diagonal[0] - shift
    let next = beside[0]
    for (let i = 0; i <= last; i++) {
      if (Math.abs(pivot) < leastPivot) pivot = leastPivot
      const below = i < last ? diagonal[i + 1] - shift : 0
      const beyond = i < last ? beside[i + 1] : 0
      swapped[i] = Number(Math.abs(beside[i]) > Math.abs(pivot))
      if (swapped[i]) {
        multipliers[i] = pivot * (reciprocals[i] = 1 / beside[i])
        pivot = next - multipliers[i] * (second[i] = below)
        next = -multipliers[i] * (third[i] = beyond)
      } else {
        multipliers[i] = beside[i] * (reciprocals[i] = 1 / pivot)
        pivot = below - multipliers[i] * (second[i] = next)
        third[i] = 0
        next = beyond
      }
    }
  }

  /** The first half of solving, with the lower factor. */
  eliminate(x: Float64Array): void {
    const { swapped } = this
    const multipliers = this.factors[3]
    let carried = x[0]
    for (let i = 0; i < x.length - 1; i++) {
      const below = x[i + 1]
      x[i] = swapped[i] ? below : carried
      carried = (swapped[i] ? carried : below) - multipliers[i] * x[i]
    }
    x[x.length - 1] = carried
  }

  /** The second half, with the upper factor. */
  substitute(x: Float64Array): void {
    const [reciprocals, second, third] = this.factors
    for (let i = x.length - 1, next = 0, beyond = 0; i >= 0; i--) {
      x[i] = (x[i] - third[i] * beyond - second[i] * next) * reciprocals[i]
      beyond = next
      next = x[i]
    }
  }
}

/** Scales a vector to length 1, and returns the length that it had. */
function normalise(vector: Float64Array): number {
  const length = Math.sqrt(dot(vector, vector))
  const scale = 1 / length
  for (let i = 0; i < vector.length; i++) vector[i] *= scale
  return length
}

/** Makes a vector a unit vector that is orthogonal to some others, by modified Gram-Schmidt. */
function orthonormalise(vector: Float64Array, others: readonly Float64Array[]): void {
  normalise(vector)
  if (others.length === 0) return
  // If most of the vector cancels, the rest is mostly rounding error, so the step is repeated.
  do for (const other of others) addScaled(vector, -dot(vector, other), other)
  while (normalise(vector) < 0.5)
}

function residual({ diagonal, beside }: Tridiagonal, value: number, vector: Float64Array): number {
  let squares = 0
  for (let i = 0; i < vector.length; i++) {
    let gap = (diagonal[i] - value) * vector[i]
    if (i > 0) gap += beside[i - 1] * vector[i - 1]
    if (i + 1 < vector.length) gap += beside[i] * vector[i + 1]
    squares += gap * gap
  }
  return Math.sqrt(squares)
}

/**
 * The unit eigenvectors of the leading eigenvalues, by inverse iteration (Peters and Wilkinson, 1971).
 * Each is checked against its definition.
 */
export function eigenvectors(matrix: Tridiagonal, values: Float64Array): Float64Array[] {
  const size = matrix.diagonal.length
  const [greatest] = values
  const rounding = Number.EPSILON * greatest
  const solver = new ShiftedSolver(matrix, rounding)
  const random = new Random('inverse iteration')
  const noise = Float64Array.from({ length: size + values.length }, () => random.uniform() - 0.5)
  const found = vectors(values.length, size)
  let [shift, firstClose] = [Infinity, 0]
  found.forEach((vector, k) => {
    // With equal shifts, equal eigenvalues would all be drawn to the same vector.
    shift = Math.min(values[k], shift - 4 * rounding)
    solver.factorise(shift)
    while (values[firstClose] - values[k] > CLOSE * greatest) firstClose++
    const close = found.slice(firstClose, k)
    vector.set(noise.subarray(k, k + size))
    for (let solves = 1; ; solves++) {
      // Noise is as good a start after the elimination as before it.
      if (solves > 1) solver.eliminate(vector)
      solver.substitute(vector)
      orthonormalise(vector, close)
      if (solves > 1 && residual(matrix, values[k], vector) <= GREATEST_RESIDUAL * greatest) break
      if (solves === MAX_SOLVES) throw new Error('An eigenvector did not converge.')
    }
  })
  return found
}
