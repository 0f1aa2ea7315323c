export interface Machine {
  readonly weights: Float64Array
  readonly intercept: number
  readonly converged: boolean
}

/** Fits C-SVMs to one set of rows. */
export interface SvmSolver {
  /** `bounds` is each row's C, negated for the first class, and 0 for a row that takes no part. */
  readonly solve: (bounds: Float64Array, tolerance: number) => Machine
  /** The decision value of one of the rows. */
  readonly decide: (machine: Machine, row: number) => number
}
