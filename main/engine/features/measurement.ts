import type { Convention } from './convention'
import type { Family, Feature, Variant } from './family'
import type { Sample } from './sample'

/** One variant of one family: a run of columns that share their matrices. */
export class Measurement {
  private readonly sums: Float64Array
  private readonly counts: Uint32Array
  private readonly parts: Uint32Array
  private measured = false

  constructor(
    readonly family: Family,
    readonly features: readonly Feature<unknown>[],
    private readonly variant: Variant<unknown>,
    private readonly convention: Convention,
  ) {
    this.sums = new Float64Array(features.length)
    this.counts = new Uint32Array(features.length)
    this.parts = new Uint32Array(features.length)
  }

  /** The columns' names, without the image's prefix. */
  get names(): string[] {
    const { family, variant } = this
    return this.features.map(({ id, pyradiomics }) =>
      this.convention === 'pyradiomics' && family.pyradiomics
        ? `${family.pyradiomics}_${pyradiomics ?? id}${variant.suffix}`
        : `${family.tag}_${id}${variant.suffix}`,
    )
  }

  /** Writes each feature's mean over the measures in which it is defined, or NaN. */
  run(sample: Sample, values: Float64Array, first: number): void {
    const { sums, counts, parts } = this
    this.measured = false
    for (let n = 0; n < sums.length; n++) values[first + n] = parts[n] = 0
    for (const part of this.variant.parts) {
      for (let n = 0; n < sums.length; n++) sums[n] = counts[n] = 0
      part(sample, this.add)
      for (let n = 0; n < sums.length; n++) {
        if (counts[n] === 0) continue
        values[first + n] += sums[n] / counts[n]
        parts[n]++
      }
    }
    for (let n = 0; n < sums.length; n++) values[first + n] /= parts[n]
  }

  /** Why a feature of the last run is missing. */
  reason(n: number): string {
    const reason = this.measured ? this.features[n].undefinedWhen : this.family.absentWhen
    return reason ?? 'the formula has no finite value for this region'
  }

  private readonly add = (measure: unknown): void => {
    const { features, sums, counts, convention } = this
    this.measured = true
    for (let n = 0; n < features.length; n++) {
      const value = features[n].compute(measure, convention)
      if (!Number.isFinite(value)) continue
      sums[n] += value
      counts[n]++
    }
  }
}
