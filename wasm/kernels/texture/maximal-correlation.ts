// Haralick's maximal correlation coefficient is the second singular value of
// B(i, j) = p(i, j) / sqrt(px(i) py(j)). The first is 1, with the vector sqrt(px). Lanczos
// iteration on B Bᵀ, with that vector taken out, needs only the matrix's non-zero cells.
import { cellsEnd } from './cells'
import { cells, columns, levelSlots, mostLanczosSteps, rows, tridiagonal, vectors } from './memory'
import { binAt, weightOf } from './tally'

/** The eigenvalue's relative error is below this, and usually below its square. */
const residualTolerance = 1e-7

function get(vector: usize, level: u32): f64 {
  return load<f64>(vector + 8 * level)
}

function set(vector: usize, level: u32, value: f64): void {
  store<f64>(vector + 8 * level, value)
}

function diagonal(step: i32): f64 {
  return load<f64>(tridiagonal + 16 * step)
}

function offDiagonal(step: i32): f64 {
  return load<f64>(tridiagonal + 16 * step, 8)
}

/** Newton's method on the characteristic polynomial, which falls steadily from an upper bound. */
function greatestEigenvalue(steps: i32, bound: f64): f64 {
  let value = bound
  while (true) {
    let inversePivot: f64 = 0
    let slope: f64 = 0
    let logDerivative: f64 = 0
    for (let n = 0; n < steps; n++) {
      const coupling = n > 0 ? offDiagonal(n - 1) * offDiagonal(n - 1) * inversePivot : 0
      const pivot = value - diagonal(n) - coupling
      if (!(pivot > 0)) return value
      slope = 1 + coupling * inversePivot * slope
      inversePivot = 1 / pivot
      logDerivative += slope * inversePivot
    }
    value -= 1 / logDerivative
    if (!(logDerivative * value < 1e14)) return value
  }
}

/** The last component of the unit eigenvector, by the recurrence run backwards, where it is stable. */
function lastComponent(steps: i32, value: f64): f64 {
  let current: f64 = 1
  let next: f64 = 0
  let squares: f64 = 1
  for (let n = steps - 1; n > 0; n--) {
    const previous = ((value - diagonal(n)) * current - offDiagonal(n) * next) / offDiagonal(n - 1)
    next = current
    current = previous
    squares += current * current
  }
  return 1 / sqrt(squares)
}

/** Takes the first singular vector out of a vector, scales it to length 1 and returns its length before. */
function deflate(vector: usize, first: usize, used: u32): f64 {
  let along: f64 = 0
  for (let n: u32 = 0; n < used; n++)
    along += get(vector, binAt(rows, n)) * get(first, binAt(rows, n))
  let squares: f64 = 0
  for (let n: u32 = 0; n < used; n++) {
    const i = binAt(rows, n)
    const rest = get(vector, i) - along * get(first, i)
    set(vector, i, rest)
    squares += rest * rest
  }
  const scale = 1 / sqrt(squares)
  for (let n: u32 = 0; n < used; n++)
    set(vector, binAt(rows, n), get(vector, binAt(rows, n)) * scale)
  return sqrt(squares)
}

/** Adds B or Bᵀ times a vector to another: `from` and `to` are a cell's row (0) or column (4). */
function multiply(source: usize, from: usize, target: usize, to: usize): void {
  const end = cellsEnd
  for (let cell = cells; cell < end; cell += 16) {
    const level = load<u32>(cell + to)
    set(
      target,
      level,
      get(target, level) + load<f64>(cell, 8) * get(source, load<u32>(cell + from)),
    )
  }
}

/** Needs the row and column tallies, and overwrites the cells' weights with B. `guard` is added to px py. */
export function maximalCorrelation(
  rowsUsed: u32,
  columnsUsed: u32,
  total: f64,
  symmetric: bool,
  guard: f64,
): f64 {
  if (rowsUsed < 2 || columnsUsed < 2) return 0
  const first = vectors
  const between = vectors + 8 * levelSlots
  let current = vectors + 16 * levelSlots
  let previous = vectors + 24 * levelSlots
  for (let cell = cells; cell < cellsEnd; cell += 16) {
    const margins =
      (weightOf(rows, load<u32>(cell)) / total) * (weightOf(columns, load<u32>(cell, 4)) / total)
    store<f64>(cell, margins > 0 ? load<f64>(cell, 8) / total / sqrt(margins + guard) : 0, 8)
  }
  for (let n: u32 = 0; n < rowsUsed; n++) {
    const i = binAt(rows, n)
    set(first, i, sqrt(weightOf(rows, i) / total))
    // A ramp is close to the answer for most images; the scatter gives every other vector a share.
    set(current, i, get(first, i) * i + f64((i * i * 0x9e3779b1) >>> 8) / 16777216)
    set(previous, i, 0)
  }
  deflate(current, first, rowsUsed)
  let value: f64 = 0
  let coupling: f64 = 0
  for (let step = 0; step < mostLanczosSteps; step++) {
    for (let n: u32 = 0; n < columnsUsed; n++) set(between, binAt(columns, n), 0)
    for (let n: u32 = 0; n < rowsUsed; n++) {
      set(previous, binAt(rows, n), -coupling * get(previous, binAt(rows, n)))
    }
    inline.always(multiply(current, 0, between, 4))
    // Cells lie mostly in order of row, and sums into one row wait on each other, so Bᵀ is quicker.
    if (symmetric) inline.always(multiply(between, 0, previous, 4))
    else inline.always(multiply(between, 4, previous, 0))
    let alpha: f64 = 0
    for (let n: u32 = 0; n < rowsUsed; n++) {
      alpha += get(previous, binAt(rows, n)) * get(current, binAt(rows, n))
    }
    for (let n: u32 = 0; n < rowsUsed; n++) {
      const i = binAt(rows, n)
      set(previous, i, get(previous, i) - alpha * get(current, i))
    }
    // The greater eigenvalue of [value, coupling; coupling, alpha] bounds the new one.
    const half = (value - alpha) / 2
    const bound = alpha + half + sqrt(half * half + coupling * coupling)
    coupling = deflate(previous, first, rowsUsed)
    store<f64>(tridiagonal + 16 * step, alpha)
    store<f64>(tridiagonal + 16 * step, coupling, 8)
    value = greatestEigenvalue(step + 1, bound)
    if (!(coupling * lastComponent(step + 1, value) > residualTolerance * value + 1e-15)) break
    const spare = current
    current = previous
    previous = spare
  }
  return sqrt(min(max(value, 0), 1))
}
