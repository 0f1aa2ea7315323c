import { adcSequence, bValuesTag, type Scan } from '../contract/cohort'

/** An exam's scans and, if it has a diffusion series but no ADC map, the map that is to be computed. */
export function withComputedAdc(scans: readonly Scan[]): readonly Scan[] {
  const series = scans.find(({ tags }) => bValuesTag in tags)
  if (!series || scans.some(({ sequence }) => sequence === adcSequence)) return scans
  return [...scans, { ...series, sequence: adcSequence, summary: { ...series.summary, frames: 1 } }]
}

/** For an ADC map that is to be computed, the b-values of its diffusion series. */
export function bValuesOf({ tags, summary }: Scan): number[] | undefined {
  return summary.frames === 1 && bValuesTag in tags
    ? String(tags[bValuesTag]).split(' ').map(Number)
    : undefined
}
