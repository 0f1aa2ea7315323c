import { expect, test } from 'vitest'
import { range } from '../../../main/engine/learning/vectors'
import { classPairs } from '../../../main/engine/statistics/auc'
import { BATCH, concordantShares } from '../../../main/engine/statistics/pairs'
import { Random } from '../../../main/engine/statistics/random'
import { survivalPairs } from '../../../main/engine/survival/concordance'

const random = new Random(1)
const count = 45
const [scores, days, events] = [9, 12, 2].map((bound) =>
  range(count).map(() => random.integer(bound)),
)
const owners = Int32Array.from(range(count), (sample) => sample >> 1)
const base = Float64Array.from(range(count), () => random.uniform())
const counts = range(3).map(() => new Uint8Array(BATCH * count).map(() => random.integer(4)))
const blocks = [random.shuffle(range(count)).slice(0, 30), [3], range(count)]
const take = (values, samples) => samples.map((sample) => values[sample])

test('a constant score has an AUC of exactly one half under any weights', () => {
  const cases = classPairs(new Float64Array(count), events)
  expect(new Set(concordantShares([cases], { counts, owners, base }))).toEqual(new Set([0.5]))
})

test.each([
  [
    'an AUC',
    (samples) => classPairs(take(scores, samples), take(events, samples), samples),
    (i, j) => events[i] && !events[j],
  ],
  [
    'a C-index',
    (samples) =>
      survivalPairs(
        take(scores, samples),
        { days: take(days, samples), events: take(events, samples) },
        samples,
      ),
    (i, j) => events[i] && (days[j] > days[i] || (days[j] === days[i] && !events[j])),
  ],
])('%s under many weightings is the weighted share of its pairs', (_, sortedOf, isPair) => {
  const shares = concordantShares(blocks.map(sortedOf), { counts, owners, base })
  expect(shares).toHaveLength(3 * BATCH)
  shares.forEach((share, n) => {
    const weightOf = (i) => base[i] * counts[Math.floor(n / BATCH)][BATCH * owners[i] + (n % BATCH)]
    let [concordant, pairs] = [0, 0]
    for (const samples of blocks)
      for (const i of samples)
        for (const j of samples.filter((other) => isPair(i, other))) {
          pairs += weightOf(i) * weightOf(j)
          concordant += (weightOf(i) * weightOf(j) * (1 + Math.sign(scores[i] - scores[j]))) / 2
        }
    expect(share).toBeCloseTo(concordant / pairs, 13)
  })
})
