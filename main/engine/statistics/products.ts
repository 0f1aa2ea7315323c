import { base64 } from '../../../wasm/kernels/built/products'
import { memoryOf } from '../kernel'

type Vectors = readonly Float64Array[]
type Sources = readonly (Float64Array | Uint8Array)[]

interface Kernel {
  addTile(...args: number[]): void
}

const memoryFor = memoryOf<Kernel>(base64)
/** Three tiles of this many rows and columns fit in a core's L2 cache. */
const [ROWS, COLUMNS] = [64, 256]
/**
 * Pad the rows. With a stride that is a power of two, they would compete for the same L1 cache
 * sets.
 */
const STRIDE = COLUMNS + 8

let tiles: { kernel: Kernel; to: Float64Array; by: Float64Array; from: Float64Array } | undefined

function makeTiles(): NonNullable<typeof tiles> {
  const { kernel, floats } = memoryFor(8 * STRIDE * (2 * ROWS + COLUMNS))
  const [to, by, from] = [ROWS, ROWS, COLUMNS].map((rows) => floats(rows * STRIDE))
  return { kernel, to, by, from }
}

function pack(
  tile: Float64Array,
  vectors: Sources,
  first: number,
  count: number,
  start: number,
): void {
  for (let i = 0; i < count; i++) {
    const vector = vectors[first + i]
    tile.set(vector.length > COLUMNS ? vector.subarray(start, start + COLUMNS) : vector, i * STRIDE)
  }
}

/** The same as `pack` for the transpose of the vectors. */
const packAcross: typeof pack = (tile, vectors, first, count, start) => {
  for (let j = 0; j < Math.min(COLUMNS, vectors.length - start); j++) {
    const vector = vectors[start + j]
    for (let i = 0; i < count; i++) tile[i * STRIDE + j] = vector[first + i]
  }
}

function addTerms(
  targets: Vectors,
  factors: Vectors,
  sources: Sources,
  { isGap = false, isLower = false, isAcross = false },
): void {
  const { kernel, to, by, from } = (tiles ??= makeTiles())
  const length = targets.at(0)?.length ?? 0
  const terms = isAcross ? (sources.at(0)?.length ?? 0) : sources.length
  const packSources = isAcross ? packAcross : pack
  for (let j = 0; j < length; j += COLUMNS)
    for (let k = 0; k < terms; k += COLUMNS) {
      const [width, depth] = [Math.min(COLUMNS, length - j), Math.min(COLUMNS, terms - k)]
      packSources(from, sources, k, depth, j)
      for (let i = isLower ? j : 0; i < targets.length; i += ROWS) {
        const rows = Math.min(ROWS, targets.length - i)
        pack(to, targets, i, rows, j)
        pack(by, factors, i, rows, k)
        kernel.addTile(
          to.byteOffset,
          by.byteOffset,
          from.byteOffset,
          rows,
          depth,
          width,
          isLower ? i - j : COLUMNS,
          8 * STRIDE,
          Number(isGap),
        )
        for (let row = 0; row < rows; row++)
          targets[i + row].set(to.subarray(row * STRIDE, row * STRIDE + width), j)
      }
    }
}

/** targets[i][j] += Σ factors[i][k] × sources[k][j], with the rounding of a plain loop over k. */
export function addProducts(targets: Vectors, factors: Vectors, sources: Sources): void {
  addTerms(targets, factors, sources, {})
}

/** The same in half the time, where the targets and what is added to them are symmetric. */
export function addSymmetricProducts(targets: Vectors, factors: Vectors, sources: Vectors): void {
  addTerms(targets, factors, sources, { isLower: true })
  for (let i = 0; i < targets.length; i++) for (let j = 0; j < i; j++) targets[j][i] = targets[i][j]
}

/** Adds to targets[i][j] the dot product of vectors i and j. Only the lower triangle is complete. */
export function addDotProducts(targets: Vectors, vectors: Vectors): void {
  addTerms(targets, vectors, vectors, { isLower: true, isAcross: true })
}

/** Adds to targets[i][j] the squared distance from `points[i]` to row j of the columns. */
export function addSquaredDistances(targets: Vectors, points: Vectors, columns: Vectors): void {
  addTerms(targets, points, columns, { isGap: true })
}
