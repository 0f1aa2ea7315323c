/** Weights along one axis: an odd number of them, centred, and applied by convolution (so reversed). */
export type Kernel = readonly number[]

export const identity: Kernel = [1]

export function radiusOf(kernel: Kernel): number {
  return kernel.length >> 1
}

/** A function's values at the whole numbers from `-radius` to `radius`. */
export function sampled(radius: number, weight: (offset: number) => number): Kernel {
  return Array.from({ length: 2 * radius + 1 }, (_, n) => weight(n - radius))
}

/** An even kernel gains a trailing zero, which centres it as IBSI and PyWavelets do. */
export function centred(weights: readonly number[]): Kernel {
  return weights.length % 2 === 0 ? [...weights, 0] : weights
}

/** Spreads the weights `step` apart, as the undecimated (à trous) wavelet transform does. */
export function spread(kernel: Kernel, step: number): Kernel {
  const radius = radiusOf(kernel)
  return sampled(radius * step, (offset) =>
    offset % step === 0 ? kernel[offset / step + radius] : 0,
  )
}

export function sameKernel(a: Kernel, b: Kernel | undefined): boolean {
  return a.length === b?.length && a.every((weight, n) => weight === b[n])
}
