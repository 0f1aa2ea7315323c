import type { Random } from '../statistics/random'

/** A smooth random field over world millimetres, mostly within -1 to 1. */
export type Field = (x: number, y: number, z: number) => number

const period = 16

const ease = (t: number): number => t * t * (3 - 2 * t)

/** Value noise: random values on a repeating lattice `scaleMm` apart, blended between its nodes. */
export function noiseField(random: Random, scaleMm: number): Field {
  const lattice = Float32Array.from({ length: period ** 3 }, () => random.normal() * 0.8)
  const node = (i: number, j: number, k: number): number =>
    lattice[(i & (period - 1)) + period * ((j & (period - 1)) + period * (k & (period - 1)))]
  const alongX = (i: number, j: number, k: number, t: number): number =>
    node(i, j, k) * (1 - t) + node(i + 1, j, k) * t
  return (x, y, z) => {
    // The lattice is turned so that its axes do not show as a grid in any slice.
    const u = (0.8 * x + 0.36 * y - 0.48 * z) / scaleMm
    const v = (-0.6 * x + 0.48 * y - 0.64 * z) / scaleMm
    const w = (0.8 * y + 0.6 * z) / scaleMm
    const i = Math.floor(u)
    const j = Math.floor(v)
    const k = Math.floor(w)
    const a = ease(u - i)
    const b = ease(v - j)
    const c = ease(w - k)
    const near = alongX(i, j, k, a) * (1 - b) + alongX(i, j + 1, k, a) * b
    const far = alongX(i, j, k + 1, a) * (1 - b) + alongX(i, j + 1, k + 1, a) * b
    return near * (1 - c) + far * c
  }
}

/** Coarse noise with finer noise on top, which looks more like tissue than either alone. */
export function roughField(random: Random, scaleMm: number): Field {
  const coarse = noiseField(random.fork('coarse'), scaleMm)
  const fine = noiseField(random.fork('fine'), scaleMm / 2.3)
  return (x, y, z) => 0.88 * coarse(x, y, z) + 0.48 * fine(y, z, x)
}

/** 0 up to `low` and 1 from `high`, with a smooth rise between them. */
export function ramp(low: number, high: number, value: number): number {
  return value <= low ? 0 : value >= high ? 1 : ease((value - low) / (high - low))
}
