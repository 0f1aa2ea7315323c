import * as z from 'zod'
import { resampleNearest } from '../../image/nearest'
import type { Mask, Series } from '../../image/volume'
import { type Bolus, detectBolus } from '../../perfusion/bolus'
import { signalCurve } from '../../perfusion/curves'
import { perfusionSettings } from '../../perfusion/settings'
import { measurement, type Work } from '../measurement'
import { featureQuantities } from './volume'

/** A dynamic series is never resampled, so the regions are resampled to its grid. */
export function regionsOnSeries({ subject, scan, regions }: Work<Series>): {
  masks: Mask[]
  brain: Mask
} {
  const { brain } = subject.anatomy
  if (!brain) throw new Error('A dynamic series is measured with a brain mask')
  return {
    masks: subject.regions(regions).map((mask) => resampleNearest(mask, scan.grid)),
    brain: resampleNearest(brain, scan.grid),
  }
}

function bolusOf(work: Work<Series>, brain: Mask, given?: [number, number]): Bolus {
  const baselineFrames = work.baselineFrames ? ([...work.baselineFrames] as typeof given) : given
  return detectBolus(signalCurve(work.scan, brain), { baselineFrames })
}

export const frames = measurement({
  id: 'frames',
  version: 1,
  doc: "The features of each region at every time point of a dynamic series. Each time point is a row, and a patient's rows vote.",
  reads: 'series',
  params: {
    baselineFrames: perfusionSettings.shape.baselineFrames,
    every: z.int().min(1).default(1).describe('Measures every nth frame; 1 measures all.'),
  },
  merge: () => null,
  needs: () => ['brain'],
  quantities: (_, features) => featureQuantities(features),
  views: (work, { baselineFrames }) => {
    const { grid, frames: all } = work.scan
    const regions = regionsOnSeries(work)
    const { peak } = bolusOf(work, regions.brain, baselineFrames)
    return [{ ...regions, image: { grid, voxels: all[peak] } }]
  },
  measure: (work, { baselineFrames, every }) => {
    const { grid, frames: all } = work.scan
    const regions = regionsOnSeries(work)
    const { baselineStart, arrival } = bolusOf(work, regions.brain, baselineFrames)
    // The frames before the baseline are not yet in a steady state.
    const measured = all.slice(baselineStart).filter((_, frame) => frame % every === 0)
    return {
      rows: measured.map((voxels) => work.extract({ ...regions, image: { grid, voxels } })),
      baselineRows: [0, Math.floor((arrival - 1 - baselineStart) / every)],
    }
  },
})
