import type { Series, Vec3, Volume } from '../image/volume'
import type { Random } from '../statistics/random'
import type { Anatomy } from './anatomy'
import { growGlioma } from './glioma'
import { headShape, withMassEffect } from './head-shape'
import type { SyntheticPatient, SyntheticVisit } from './patient'
import { brainMask, centredGrid, samplePhantom } from './phantom'
import { anatomicalScan, perfusionSeries } from './scans'

const fieldOfViewMm: Vec3 = [150, 182, 150]
const perfusionGrid = centredGrid(fieldOfViewMm, [3, 3, 6])
const perfusionFrames = 50

/** The scans of one visit, aligned and with the skull stripped. */
export interface SyntheticExam {
  readonly scans: readonly (readonly [sequence: string, scan: Volume | Series])[]
  readonly truth: Volume
  readonly brain: Volume
}

/** `random` is the patient's, so that every visit shows the same head and the same tumour. */
export function syntheticExam(
  anatomy: Anatomy,
  { age, scanner, sequences }: SyntheticPatient,
  { name, traits }: SyntheticVisit,
  random: Random,
): SyntheticExam {
  const glioma = growGlioma(anatomy, traits, random.fork('glioma'))
  const toAtlas = withMassEffect(headShape(age, random.fork('head')), glioma, anatomy)
  const brain = { anatomy, age, glioma, toAtlas }
  const grid = centredGrid(fieldOfViewMm, scanner.spacingMm)
  const phantom = samplePhantom(brain, grid, random.fork('texture'))
  const scans = sequences.map((sequence) => {
    const noise = random.fork(name).fork(sequence)
    if (sequence !== 'dsc')
      return [sequence, anatomicalScan(phantom, sequence, scanner, noise)] as const
    const coarse = samplePhantom(brain, perfusionGrid, random.fork('texture'))
    return [sequence, perfusionSeries(coarse, perfusionFrames, noise)] as const
  })
  return { scans, truth: phantom.truth, brain: brainMask(phantom) }
}
