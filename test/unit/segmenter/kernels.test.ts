import fc from 'fast-check'
import { expect, test } from 'vitest'
import { rayFade } from '../../../main/engine/segmenter/features/enclosure'
import { FeatureTable } from '../../../main/engine/segmenter/features/feature-table'
import { fitEnsemble, rowsOf } from '../../../main/engine/segmenter/training/fit-network'
import { Maps } from '../../../main/engine/segmenter/maps'
import { predict } from '../../../main/engine/segmenter/network'
import { regionsOf } from '../../../main/engine/segmenter/segmenter'
import { indices, mean } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'

const side = fc.integer({ min: 5, max: 14 })

function randomMap(count) {
  const random = new Random(count)
  return Float32Array.from({ length: count }, () => random.uniform())
}

test('a filter equals its definition, whatever the size and the step', () => {
  const plain = { blur: (a, b, c) => (a + 2 * b + c) / 4, dilate: Math.max, erode: Math.min }
  const mode = fc.constantFrom('blur', 'dilate', 'erode')
  const property = fc.property(
    fc.tuple(side, side, side),
    mode,
    fc.integer({ min: 1, max: 4 }),
    (size, mode, step) =>
      Maps.use(size, (maps) => {
        let expected = randomMap(maps.count)
        const found = maps.filter(mode, maps.load(expected), [step])
        ;[1, size[0], size[0] * size[1]].forEach((stride, axis) => {
          expected = expected.map((own, at, all) => {
            const place = Math.floor(at / stride) % size[axis]
            const before = place >= step ? all[at - step * stride] : own
            return plain[mode](
              before,
              own,
              place + step < size[axis] ? all[at + step * stride] : own,
            )
          })
        })
        return expected.every((value, at) => Math.abs(value - found[at]) < 1e-6)
      }),
  )
  fc.assert(property, { seed: 1 })
})

test('a ray carries a fading value in its own direction, and does not wrap round the edge', () => {
  Maps.use([9, 8, 7], (maps) => {
    const at = (x, y, z) => x + 9 * (y + 8 * z)
    const map = maps.take().fill(0)
    map[at(5, 3, 3)] = 1
    const lit = (direction) =>
      [...maps.ray(map, rayFade(maps), direction).entries()].filter(([, value]) => value > 0)
    const faded = (steps) => expect.closeTo(0.97 ** steps, 6)
    expect(lit([1, 1, 0])).toEqual([0, 1, 2].map((n) => [at(5 + n, 3 + n, 3), faded(n)]))
    expect(lit([0, -1, -1])).toEqual([2, 1, 0].map((n) => [at(5, 3 - n, 3 - n), faded(n)]))
  })
})

test('a network learns the known probabilities of a pattern that no line separates', () => {
  const random = new Random('quadrants')
  const table = new FeatureTable(indices(20_000))
  const [x, y] = [0, 1].map(() => Float32Array.from(table.points, () => random.normal()))
  table.put('x', x)
  table.put('y', y)
  const truth = x.map((_, n) => 1 / (1 + Math.exp(-2 * x[n] * y[n])))
  const examples = {
    ...rowsOf(table),
    classes: Uint8Array.from(truth, (chance) => Number(random.uniform() < chance)),
    weights: truth.map(() => 1),
    regionWeights: [1],
  }
  const regions = regionsOf([{ value: 1, name: 'lesion' }])
  const ensemble = fitEnsemble([[examples]], {
    regions,
    steps: 1500,
    inputNoise: 0,
    random,
    start: null,
  })
  const [, found] = predict(ensemble, table, 2)
  expect(mean(found.map((chance, n) => Math.abs(chance - truth[n])))).toBeLessThan(0.03)
})
