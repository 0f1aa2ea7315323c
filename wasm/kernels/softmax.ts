// The softmax of many rows at once. main/engine/learning/softmax-rows.ts is the only caller.
// Vectors are f64, and `bytes` long: a multiple of 16. There is one of scores for each class.
// Imports its memory, and uses none of it for itself.
import { exp } from './arithmetic/exp'

/**
 * Replaces the scores by probabilities. Writes each row's highest score to `tops`, and its sum of
 * exp(score − highest) to `totals`.
 */
export function softmax(scores: usize, classes: u32, bytes: u32, tops: usize, totals: usize): void {
  const end = scores + classes * bytes
  memory.copy(tops, scores, bytes)
  memory.fill(totals, 0, bytes)
  for (let own = scores + bytes; own < end; own += bytes) {
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(tops + at, f64x2.pmax(v128.load(tops + at), v128.load(own + at)))
  }
  for (let own = scores; own < end; own += bytes) {
    for (let at: usize = 0; at < bytes; at += 16) {
      const odds = inline.always(exp(f64x2.sub(v128.load(own + at), v128.load(tops + at))))
      v128.store(own + at, odds)
      v128.store(totals + at, f64x2.add(v128.load(totals + at), odds))
    }
  }
  for (let own = scores; own < end; own += bytes) {
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(own + at, f64x2.div(v128.load(own + at), v128.load(totals + at)))
  }
}
