import { base64 } from '../../../../wasm/kernels/built/reflections'
import { memoryOf } from '../../kernel'
import { addScaled, dot, range, shifted } from '../vectors'
import { eigenvalues, eigenvectors, type Tridiagonal } from './tridiagonal'

interface Kernel {
  updateAndMultiply(matrix: number, size: number, ...vectors: number[]): void
  reflectEight(matrix: number, size: number, vectors: number): void
}

const memoryFor = memoryOf<Kernel>(base64)
const AT_ONCE = 8
/** A row whose squares sum to less than this is zero, beside a matrix whose greatest entry is 1. */
const NO_SQUARES = 1e-60

export interface Eigenpairs {
  /** Greatest first. */
  readonly values: Float64Array
  /** Of length 1. */
  readonly vectors: Float64Array[]
}

/** Turns x into the u of the reflection I − uuᵀ that moves x on to its last axis, and returns its place there. */
function makeReflection(x: Float64Array): number {
  const squares = dot(x, x)
  if (squares < NO_SQUARES) {
    x.fill(0)
    return 0
  }
  const last = x[x.length - 1]
  const place = last > 0 ? -Math.sqrt(squares) : Math.sqrt(squares)
  x[x.length - 1] -= place
  shifted(x, 0, Math.sqrt(squares - last * place), x)
  return place
}

/** A symmetric matrix as Q T Qᵀ, where T is tridiagonal and Q is a product of Householder reflections. */
class Reduction implements Tridiagonal {
  readonly diagonal: Float64Array
  readonly beside: Float64Array
  private readonly kernel: Kernel
  /** The lower triangle, and then the reflections, as the kernel describes them. */
  private readonly rows: Float64Array[]
  private readonly interleaved: Float64Array

  constructor(matrix: readonly Float64Array[], unit: number) {
    const size = matrix.length
    const { kernel, floats } = memoryFor(8 * (size + 3) * (size / 2 + AT_ONCE + 4))
    this.kernel = kernel
    const rows = (this.rows = range(size + 1).map((row) => floats(row + 1)))
    this.interleaved = floats(AT_ONCE * size)
    this.diagonal = new Float64Array(size)
    this.beside = new Float64Array(size)
    matrix.forEach((row, i) => shifted(row.subarray(0, i + 1), 0, unit, rows[i]))

    // A reflection by v changes the rows above its own by −(vwᵀ + wvᵀ), during the next one's pass.
    let [w, product] = [floats(size), floats(size)]
    for (let i = size - 1; i >= 0; i--) {
      const [row, v] = [rows[i], rows[i + 1]]
      addScaled(row, -v[i], w)
      addScaled(row, -w[i], v)
      this.diagonal[i] = row[i]
      row[i] = 0
      if (i === 0) break
      const u = row.subarray(0, i)
      this.beside[i - 1] = makeReflection(u)
      const addresses = [v, w, u, product].map(({ byteOffset }) => byteOffset)
      kernel.updateAndMultiply(rows[0].byteOffset, i, ...addresses)
      addScaled(product.subarray(0, i), -dot(u, product) / 2, u)
      ;[w, product] = [product, w]
    }
  }

  /** Multiplies vectors by Q in place, which turns eigenvectors of T into those of the matrix. */
  transform(vectors: readonly Float64Array[]): void {
    const { kernel, rows, interleaved } = this
    const size = this.diagonal.length
    for (let first = 0; first < vectors.length; first += AT_ONCE) {
      const some = vectors.slice(first, first + AT_ONCE)
      some.forEach((vector, k) => {
        for (let i = 0; i < size; i++) interleaved[AT_ONCE * i + k] = vector[i]
      })
      kernel.reflectEight(rows[0].byteOffset, size, interleaved.byteOffset)
      some.forEach((vector, k) => {
        for (let i = 0; i < size; i++) vector[i] = interleaved[AT_ONCE * i + k]
      })
    }
  }
}

/**
 * The leading eigenpairs of a positive semi-definite matrix, given by its lower triangle. `countOf` sees all the eigenvalues,
 * greatest first, and says how many pairs are wanted. A matrix of zeros, or one that overflowed, has none.
 */
export function leadingEigenpairs(
  matrix: readonly Float64Array[],
  countOf: (values: Float64Array) => number,
): Eigenpairs {
  const unit = matrix.reduce((greatest, row, i) => Math.max(greatest, row[i]), 0)
  if (!(unit > 0 && unit < Infinity)) return { values: new Float64Array(), vectors: [] }
  const reduction = new Reduction(matrix, unit)
  const scaled = eigenvalues(reduction)
  const values = scaled.map((value) => value * unit)
  const count = countOf(values)
  const vectors = eigenvectors(reduction, scaled.subarray(0, count))
  reduction.transform(vectors)
  return { values: values.subarray(0, count), vectors }
}
