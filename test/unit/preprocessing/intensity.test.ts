import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { identityDirection } from '../../../main/engine/image/volume'
import { learnNyulScale } from '../../../main/engine/intensity/nyul-scale'
import { Distribution } from '../../../main/engine/features/intensity/distribution'
import { mapLandmarks, nyulLandmarks, zScore } from '../../../main/engine/intensity/standardise'
import { quantile } from '../../../main/engine/statistics/descriptive'
import { runN4 } from '../../../wasm/itk/n4'

const row = (voxels) => ({
  grid: {
    size: [voxels.length, 1, 1],
    spacingMm: [1, 1, 1],
    originMm: [0, 0, 0],
    direction: identityDirection,
  },
  voxels,
})
const image = (values) => row(Float64Array.from(values))
const all = (length) => row(new Uint8Array(length).fill(1))
const ramp = Array.from({ length: 101 }, (_, n) => n + 1)

it('quantiles by histogram are those of the sorted values, with ties and outliers', () => {
  const value = fc.oneof(
    fc.integer({ min: -3, max: 3 }),
    fc.float({ noNaN: true, noDefaultInfinity: true }),
  )
  const shares = [0, 0.01, 0.3, 0.5, 0.99, 1]
  const holds = fc.property(
    fc.array(value, { minLength: 1, maxLength: 1000, size: 'max' }),
    (values) => {
      const distribution = new Distribution(Float64Array.from(values))
      expect(shares.map((share) => distribution.quantile(share))).toEqual(
        shares.map((share) => quantile(values, share)),
      )
    },
  )
  fc.assert(holds, { seed: 1 })
})

describe('z-score', () => {
  it('takes its mean and SD from the brain, less voxels that are missing or not covered', () => {
    const scored = zScore(image([2, 4, 6, NaN, 0, 100]), row(Uint8Array.of(1, 1, 1, 1, 1, 0)))
    expect([...scored.voxels]).toEqual([-1, 0, 1, NaN, -2, 48])
  })

  it('refuses a uniform brain', () => {
    expect(() => zScore(image([3, 3, 3]), all(3))).toThrow(/blank or uniform/)
  })

  it('scores a long blank margin on both sides like any other zero', () => {
    const margin = Array(100).fill(0)
    const brain = row(Uint8Array.from([...margin, 1, 1, 1, ...margin]))
    const { voxels } = zScore(image([...margin, 2, 4, 6, ...margin]), brain)
    expect([...voxels]).toEqual([...margin.map(() => -2), -1, 0, 1, ...margin.map(() => -2)])
  })
})

describe('Nyul standardisation', () => {
  it('takes the 1st and 99th percentiles and the deciles', () => {
    const expected = [2, 11, 21, 31, 41, 51, 61, 71, 81, 91, 100]
    expect(nyulLandmarks(image(ramp), all(101))).toEqual(
      expected.map((value) => expect.closeTo(value, 9)),
    )
  })

  it('learns the mean of the stretched landmarks of each sequence', () => {
    const scale = learnNyulScale([
      { sequence: 't1', landmarks: [10, 30, 110] },
      { sequence: 'dsc', landmarks: null },
      { sequence: 't1', landmarks: [0, 2, 5] },
    ])
    expect(scale).toEqual([{ sequence: 't1', landmarks: [0, 300, 1000] }])
  })

  it('maps linearly between landmarks and beyond them, and merges equal ones', () => {
    const mapped = mapLandmarks(
      image([0, 15, 20, 30, 60, NaN]),
      [10, 20, 20, 40],
      [0, 100, 300, 1000],
    )
    expect([...mapped.voxels]).toEqual([-200, 100, 200, 600, 1800, NaN])
  })

  it('puts the landmarks of any rising distortion of a scan on the scale', () => {
    const [{ landmarks: scale }] = learnNyulScale([
      { sequence: 't1', landmarks: nyulLandmarks(image(ramp), all(101)) },
    ])
    const positive = (max) => fc.double({ min: 0.3, max, noNaN: true })
    const property = fc.property(positive(50), positive(3), (gain, power) => {
      const scan = image(ramp.map((value) => gain * value ** power))
      const mapped = mapLandmarks(scan, nyulLandmarks(scan, all(101)), scale).voxels
      ;[1, 10, 20, 30, 40, 50, 60, 70, 80, 90, 99].forEach((at, n) => {
        expect(mapped[at]).toBeCloseTo(scale[n], 3)
      })
    })
    fc.assert(property, { seed: 2 })
  })
})

it('has ITK modules that were built from the sources beside them', () => {
  const folder = join(import.meta.dirname, '../../../wasm/itk')
  const sums = readFileSync(join(folder, 'built/SHA256SUMS'), 'utf8').trim().split('\n')
  const listed = sums.map((line) => line.split(/\s+/))
  for (const [sum, name] of listed) {
    const found = createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex')
    expect(found, `${name} has changed: run wasm/itk/build.sh`).toBe(sum)
  }
  const sources = readdirSync(folder).filter((name) => /\.(cxx|h|js|txt|sh)$/.test(name))
  expect(listed.map(([, name]) => name.replace('./', ''))).toEqual(
    expect.arrayContaining([
      ...sources,
      ...['n4', 'register'].flatMap((name) => [`built/${name}.js`, `built/${name}.wasm.zst`]),
    ]),
  )
})

it("N4 passes on ITK's reason for failing", async () => {
  const grid = { ...row([]).grid, size: [4, 4, 4], spacingMm: [0, 1, 1] }
  const input = {
    image: new Float32Array(64),
    mask: new Uint8Array(64),
    grid,
    shrinkFactors: [1, 1, 1],
  }
  await expect(runN4({ ...input, levels: 1, iterations: 1 })).rejects.toThrow(
    /n4 failed: .*Zero-valued spacing/s,
  )
  expect(process.exitCode).toBeFalsy()
})

it.for([Int16Array, Uint16Array])(
  'a large scan of %o is mapped as its values in float32 are',
  (Voxels) => {
    const grid = { size: [64, 64, 64] }
    const voxels = new Voxels(64 ** 3).map((_, at) => (at % 1000 < 300 ? 0 : 7919 * at))
    const [found, plain] = [voxels, Float32Array.from(voxels)].map(
      (own) => mapLandmarks({ grid, voxels: own }, [-900, 5, 3000, 20_000], [1, 30, 50, 99]).voxels,
    )
    expect(found.every((value, at) => value === plain[at])).toBe(true)
  },
)
