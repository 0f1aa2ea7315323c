import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { detectBolus } from '../../../main/engine/perfusion/bolus'
import { concentrationCurve, signalCurve } from '../../../main/engine/perfusion/curves'
import { perfusionMaps } from '../../../main/engine/perfusion/maps'
import { perfusionSettings } from '../../../main/engine/perfusion/settings'
import { Random } from '../../../main/engine/statistics/random'
import { gridOf } from '../../support/generated-image'

const frameCount = 60
const defaults = perfusionSettings.parse({})

/** A synthetic bolus: a gamma variate that peaks 4 frames after `start`, and a recirculation plateau. */
function bolusAt(start) {
  return Float64Array.from({ length: frameCount }, (_, frame) => {
    const t = Math.max(0, frame - start) / 4
    return 0.4 * t ** 3 * Math.exp(3 * (1 - t)) + 0.04 * (1 - Math.exp(-(t * t) / 4))
  })
}

const signalOf = (relaxation) => relaxation.map((value) => 1000 * Math.exp(-value))

function seriesOf(signals) {
  const grid = gridOf([signals.length, 1, 1])
  const frames = Array.from(signals[0], (_, frame) =>
    Float64Array.from(signals, (signal) => signal[frame]),
  )
  const maskOf = (has) => ({ grid, voxels: Uint8Array.from(signals, (_, at) => Number(has(at))) })
  return { series: { grid, frames, secondsPerFrame: 1.5 }, brain: maskOf(() => true), maskOf }
}

describe('bolus detection', () => {
  test('finds the arrival and peak through noise and a bright start', () => {
    const holds = fc.property(fc.integer({ min: 6, max: 35 }), fc.nat(), (start, seed) => {
      const random = new Random(seed)
      const signal = signalOf(bolusAt(start)).map(
        (value, frame) => value + 2 * random.normal() + ([200, 50][frame] ?? 0),
      )
      const bolus = detectBolus(signal)
      expect(bolus.baselineStart).toBeGreaterThanOrEqual(2)
      expect(bolus.baselineStart).toBeLessThanOrEqual(4)
      expect(Math.abs(bolus.arrival - (start + 1))).toBeLessThanOrEqual(1)
      expect(bolus.peak).toBe(start + 4)
      expect(bolus.firstPassEnd - start).toBeGreaterThan(8)
      expect(bolus.firstPassEnd - start).toBeLessThan(18)
    })
    fc.assert(holds, { seed: 3, numRuns: 200 })
  })

  test('is not misled by one dark frame', () => {
    expect(detectBolus(signalOf(bolusAt(20)).with(8, 300))).toMatchObject({ arrival: 21, peak: 24 })
  })

  test('refuses noise, drift, a flat curve and an enhancing one', () => {
    const random = new Random(1)
    const curves = [
      () => 500 + random.normal(),
      (frame) => 500 - frame,
      () => 500,
      (frame) => (frame < 15 ? 500 : 800),
    ]
    for (const curve of curves) {
      expect(() =>
        detectBolus(Float64Array.from({ length: frameCount }, (_, frame) => curve(frame))),
      ).toThrow(/No bolus/)
    }
  })

  test('takes the frames that it is given, if the series has them', () => {
    const signal = signalOf(bolusAt(20))
    expect(detectBolus(signal, { baselineFrames: [3, 10], firstPassEndFrame: 33 })).toEqual({
      baselineStart: 3,
      arrival: 11,
      peak: 24,
      firstPassEnd: 33,
    })
    expect(() => detectBolus(signal, { baselineFrames: [3, 70] })).toThrow(/baselineFrames/)
    expect(() => detectBolus(signal, { firstPassEndFrame: 5 })).toThrow(/firstPassEndFrame/)
  })
})

test("a region's curve is its mean signal, and concentration is −ln(S / S₀) / TE", () => {
  const { series, maskOf } = seriesOf([
    [100, 100, 40],
    [300, 300, 160],
    [9, 9, 9],
    [5, NaN, 5],
  ])
  const signal = signalCurve(
    series,
    maskOf((at) => at !== 2),
  )
  expect([...signal]).toEqual([200, 200, 100])
  expect(concentrationCurve(signal, { baselineStart: 0, arrival: 2 }, 25)[2]).toBeCloseTo(
    Math.LN2 / 0.025,
    10,
  )
})

test.for(['area-and-tail', 'least-squares'])(
  '%s recovers a known blood volume, whichever way leakage bends the curve',
  (leakageFit) => {
    const tissue = bolusAt(12)
    let area = 0
    const leaked = tissue.map((value, frame) => (area += (value + (tissue[frame - 1] ?? 0)) / 2))
    const tumour = (k2) => signalOf(tissue.map((value, frame) => 3 * value - k2 * leaked[frame]))
    const { series, brain, maskOf } = seriesOf([
      ...Array(2000).fill(signalOf(tissue)),
      tumour(0.1),
      tumour(-0.05),
    ])
    const normal = maskOf((at) => at < 2000)
    const { maps } = perfusionMaps(series, brain, { ...defaults, leakageFit }, normal)
    expect([...maps.rcbv.voxels.subarray(1999)]).toEqual(
      [1, 3, 3].map((value) => expect.closeTo(value, 2)),
    )
    expect([...maps.leakage.voxels.subarray(1999)]).toEqual(
      [0, 0.1, -0.05].map((value) => expect.closeTo(value, 3)),
    )
    const raw = perfusionMaps(series, brain, { ...defaults, leakageCorrection: false }, normal).maps
      .rcbv.voxels
    expect(raw[2000]).toBeLessThan(1)
    expect(raw[2001]).toBeGreaterThan(4)
  },
)

test('peak height and signal recovery follow their definitions, and a dead voxel has neither', () => {
  const curve = (lowest, recovered) => [
    100,
    100,
    100,
    100,
    90,
    lowest,
    85,
    recovered,
    recovered,
    recovered,
  ]
  const { series, brain, maskOf } = seriesOf([curve(80, 98), curve(40, 85), Array(10).fill(0)])
  const settings = { ...defaults, baselineFrames: [0, 3], firstPassEndFrame: 6 }
  const { maps } = perfusionMaps(
    series,
    brain,
    settings,
    maskOf((at) => at === 0),
  )
  expect([...maps['peak-height'].voxels]).toEqual([1, 3, NaN])
  expect([...maps['signal-recovery'].voxels]).toEqual([90, 75, NaN])
})
