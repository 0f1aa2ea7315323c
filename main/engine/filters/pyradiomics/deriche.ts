/**
 * A Gaussian and its second derivative as sums of two damped waves, (a cos ωx + b sin ωx) e^(λx)
 * for x ≥ 0 in standard deviations: Deriche's form, with the constants that ITK uses.
 */
const waves = [
  { omega: 0.6681, lambda: -1.3932, smooth: [1.353, 1.8151], curved: [-1.3563, 5.2318] },
  { omega: 2.0787, lambda: -1.3732, smooth: [-0.3531, 0.0902], curved: [0.3446, -2.2355] },
] as const

/** A state is the input, plus `feedback` times the last state and the one before. */
interface Resonator {
  readonly feedback: readonly number[]
  /** The state at which it settles on a constant input of 1. */
  readonly gain: number
}

/** Two filters that share their resonators, as the `recurse` loop takes them. */
export interface DericheFilters {
  readonly resonators: readonly Resonator[]
  /** The weights of the Gaussian, which sums to 1. */
  readonly smooth: readonly number[]
  /** The weights of σ² times its second derivative, which sums to 0 and is exact on a parabola. */
  readonly curved: readonly number[]
}

export function dericheFilters(sigmaVoxels: number): DericheFilters {
  const resonators = waves.map((wave) => {
    const decay = Math.exp(wave.lambda / sigmaVoxels)
    const cos = decay * Math.cos(wave.omega / sigmaVoxels)
    const sin = decay * Math.sin(wave.omega / sigmaVoxels)
    return {
      wave,
      cos,
      sin,
      feedback: [2 * cos, -decay * decay],
      gain: 1 / (1 - 2 * cos + decay * decay),
    }
  })
  // The forward and backward runs both count the centre value, so it is taken off once.
  const weightsOf = (kind: 'smooth' | 'curved'): number[] => [
    ...resonators.flatMap(
      ({
        wave: {
          [kind]: [a, b],
        },
        cos,
        sin,
      }) => [a, b * sin - a * cos],
    ),
    -resonators.reduce((sum, { wave }) => sum + wave[kind][0], 0),
  ]
  /** The kernel's sum and second moment, from the derivatives of its transfer function at 1. */
  const momentsOf = (weights: readonly number[]): [number, number] => {
    let sum = weights[4]
    let second = 0
    resonators.forEach(({ feedback: [p, q], gain }, n) => {
      const [now, before] = weights.slice(2 * n)
      const total = (now + before) * gain
      const first = (before + total * (p + 2 * q)) * gain
      sum += 2 * total
      second += 2 * (before + 2 * first * (p + 2 * q) + total * (p + 4 * q)) * gain
    })
    return [sum, second]
  }
  const [rawSmooth, rawCurved] = [weightsOf('smooth'), weightsOf('curved')]
  const [[smoothSum], [curvedSum]] = [rawSmooth, rawCurved].map(momentsOf)
  const smooth = rawSmooth.map((weight) => weight / smoothSum)
  const level = rawCurved.map((weight, n) => weight - curvedSum * smooth[n])
  const [, spread] = momentsOf(level)
  const curved = level.map((weight) => (2 * sigmaVoxels ** 2 * weight) / spread)
  return { resonators, smooth, curved }
}

/**
 * Writes the states that a margin of `length` values leaves, as weights of those values. Each value has
 * a row of four: each resonator's last state and the one before. The furthest value goes on for ever,
 * so even an empty margin has a row, for the value at the edge. Its row starts at `furthest`, and each
 * nearer value's is `step` further on.
 */
export function writeMarginWeights(
  { resonators }: DericheFilters,
  length: number,
  table: Float64Array,
  furthest: number,
  step: number,
): void {
  for (let state = 0; state < 4; state++) {
    const { feedback, gain } = resonators[state >> 1]
    const first = furthest + state
    const nearest = length - 1 - (state & 1)
    table[first + step * Math.max(length - 1, 0)] = 0
    for (let n = nearest, echo = 1, before = 0; n > 0; n--) {
      table[first + step * n] = echo
      echo = feedback[0] * echo + feedback[1] * before
      before = table[first + step * n]
    }
    table[first] = gain
    for (let n = 1; n <= nearest; n++) table[first] -= table[first + step * n]
  }
}
