// Gram-Schmidt orthogonalisation of the rows of a matrix. main/engine/learning/row-span.ts is the only caller.
// Rows are f64, and `bytes` long: a multiple of 32.
// Imports its memory, and uses none of it for itself.
import { combine, dot } from './arithmetic/vectors'

export { dot }

/**
 * Scales the row at `axis` to length 1, and takes its direction out of each of `count` rows that still
 * has a squared length in `squares`. Writes how much was taken to `amounts`, and updates `squares`.
 */
export function removeAxis(
  axis: usize,
  length: f64,
  rows: usize,
  count: u32,
  bytes: usize,
  squares: usize,
  amounts: usize,
): void {
  combine(axis, 1 / length, axis, 0, axis, axis, bytes)
  for (let at: usize = 0; at < 8 * count; at += 8, rows += bytes) {
    if (load<f64>(squares + at) === 0) continue
    const amount = inline.always(dot(rows, axis, bytes))
    store<f64>(amounts + at, amount)
    store<f64>(squares + at, inline.always(combine(rows, 1, rows, -amount, axis, rows, bytes)))
  }
}
