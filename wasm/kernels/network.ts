// The passes of a dense neural network. main/engine/learning/learners/network-loss.ts is the only caller.
// Matrices are f64 and stored by row, and every count of rows, inputs or units is a multiple of 4.
// A layer is a row of weights for each of its inputs, and then a row of intercepts.
// Imports its memory, and uses none of it for itself.
import { addProduct } from './arithmetic/block'
import { exp } from './arithmetic/exp'
import { dot } from './arithmetic/vectors'

/** Writes each row's weighted sums. If the signals are triangular, row i is 0 after input i. */
export function forward(
  layer: usize,
  inputs: u32,
  units: u32,
  rows: u32,
  signals: usize,
  sums: usize,
  isTriangular: bool,
): void {
  const intercepts = layer + 8 * inputs * units
  for (let row = sums; row < sums + 8 * rows * units; row += 8 * units) {
    for (let at: usize = 0; at < 8 * units; at += 16)
      v128.store(row + at, v128.load(intercepts + at))
  }
  for (let row: u32 = 0; row < rows; row += 4) {
    const depth = isTriangular ? min(row + 4, inputs) : inputs
    const own = signals + 8 * row * inputs
    inline.always(
      addProduct(
        sums + 8 * row * units,
        8 * units,
        4,
        units,
        layer,
        8 * units,
        own,
        8 * inputs,
        8,
        depth,
      ),
    )
  }
}

/**
 * Writes a layer's slopes, given the loss's slope by each of its sums. Half of `decay` times the
 * squared weights is part of the loss, and is returned.
 */
export function backward(
  layer: usize,
  inputs: u32,
  units: u32,
  rows: u32,
  signals: usize,
  errors: usize,
  decay: f64,
  slopes: usize,
  isTriangular: bool,
): f64 {
  const weightBytes: usize = 8 * inputs * units
  for (let at: usize = 0; at < weightBytes; at += 16)
    v128.store(slopes + at, f64x2.mul(f64x2.splat(decay), v128.load(layer + at)))
  for (let input: u32 = 0; input < inputs; input += 4) {
    const first = isTriangular ? input : 0
    const own = signals + 8 * (first * inputs + input)
    inline.always(
      addProduct(
        slopes + 8 * input * units,
        8 * units,
        4,
        units,
        errors + 8 * first * units,
        8 * units,
        own,
        8,
        8 * inputs,
        rows - first,
      ),
    )
  }
  for (let at: usize = 0; at < 8 * units; at += 16) {
    let total = f64x2.splat(0)
    for (let row = errors; row < errors + 8 * rows * units; row += 8 * units)
      total = f64x2.add(total, v128.load(row + at))
    v128.store(slopes + weightBytes + at, total)
  }
  return (decay * dot(layer, layer, weightBytes)) / 2
}

/** Replaces each of `count` values by its tanh. */
export function squash(values: usize, count: u32): void {
  const one = f64x2.splat(1)
  for (let at = values; at < values + 8 * count; at += 16) {
    const growth = inline.always(exp(f64x2.add(v128.load(at), v128.load(at))))
    v128.store(at, f64x2.div(f64x2.sub(growth, one), f64x2.add(growth, one)))
  }
}

/** Passes the errors of a layer's sums back to the sums of the tanh units that feed it. */
export function blameUnits(
  layer: usize,
  inputs: u32,
  units: u32,
  rows: u32,
  signals: usize,
  errors: usize,
  transposed: usize,
  blame: usize,
): void {
  for (let input: u32 = 0; input < inputs; input++) {
    for (let unit: u32 = 0; unit < units; unit++)
      store<f64>(
        transposed + 8 * (unit * inputs + input),
        load<f64>(layer + 8 * (input * units + unit)),
      )
  }
  memory.fill(blame, 0, 8 * rows * inputs)
  addProduct(blame, 8 * inputs, rows, inputs, transposed, 8 * inputs, errors, 8 * units, 8, units)
  for (let at: usize = 0; at < 8 * rows * inputs; at += 16) {
    const signal = v128.load(signals + at)
    const slope = f64x2.sub(f64x2.splat(1), f64x2.mul(signal, signal))
    v128.store(blame + at, f64x2.mul(v128.load(blame + at), slope))
  }
}

/**
 * Replaces each row's scores by the slopes of its weighted log loss. A row has `width` places, and
 * the first `classes` of them count. The loss is what this returns plus, for each row, its share times
 * the logarithm of what is written to `totals`. (A logarithm here would keep a table in the memory.)
 */
export function softmaxErrors(
  scores: usize,
  rows: u32,
  width: u32,
  classes: u32,
  labels: usize,
  shares: usize,
  totals: usize,
): f64 {
  const stride: u32 = 8 * width
  let loss: f64 = 0
  for (let n: u32 = 0, row = scores; n < rows; n++, row += stride) {
    let top = v128.load64_splat(row)
    for (let k: u32 = 1; k < classes; k++) top = f64x2.pmax(top, v128.load64_splat(row + 8 * k))
    for (let at = row; at < row + stride; at += 16) v128.store(at, f64x2.sub(v128.load(at), top))
    loss -= load<f64>(shares + 8 * n) * load<f64>(row + 8 * load<u32>(labels + 4 * n))
  }
  for (let at = scores; at < scores + rows * stride; at += 16)
    v128.store(at, inline.always(exp(v128.load(at))))
  for (let n: u32 = 0, row = scores; n < rows; n++, row += stride) {
    const share = load<f64>(shares + 8 * n)
    let total: f64 = 0
    for (let k: u32 = 0; k < classes; k++) total += load<f64>(row + 8 * k)
    store<f64>(totals + 8 * n, total)
    const scale = share / total
    for (let k: u32 = 0; k < width; k++)
      store<f64>(row + 8 * k, k < classes ? scale * load<f64>(row + 8 * k) : 0)
    const own = row + 8 * load<u32>(labels + 4 * n)
    store<f64>(own, load<f64>(own) - share)
  }
  return loss
}
