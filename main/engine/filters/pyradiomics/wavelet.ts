import * as z from 'zod'
import { foldRun, gather, padBox } from '../../image/block'
import { boxGrid, reachesPast } from '../../image/box'
import { type Vec3, vec3 } from '../../image/volume'
import { filter, type FilterInput } from '../filter'
import { identity } from '../linear/kernel'
import { afterStage, convolve, convolveWanted, marginOf, type Separable } from '../linear/separable'
import { allBands, waveletKernels, waveletName } from '../linear/wavelets'

const params = z.strictObject({
  wavelet: waveletName,
  level: z.int().min(1).max(6).default(1).describe('How many levels of bands are given.'),
  startLevel: z.int().min(0).max(6).default(0).describe('How many levels are skipped first.'),
  skipAxis: z
    .int()
    .min(0)
    .max(2)
    .optional()
    .describe("A voxel axis that is not filtered. It is 2 minus PyRadiomics' `force2Ddimension`."),
})

type Params = z.output<typeof params>

function bandsOf({ skipAxis }: Params): string[] {
  return allBands(skipAxis === undefined ? 3 : 2)
}

function bandKernels({ wavelet, skipAxis }: Params, band: string): Separable {
  const kernels = waveletKernels(wavelet)
  const [x, y, z] = [...band].map((letter) => kernels[letter]).toSpliced(skipAxis ?? 3, 0, identity)
  return [x, y, z]
}

function reachOf(settings: Params): Vec3 {
  const stageMargin = marginOf([bandKernels(settings, bandsOf(settings)[0])])
  return vec3((axis) => stageMargin[axis] * (settings.level + settings.startLevel))
}

/** The image wraps round, after an axis of odd length has gained a copy of its first voxel. */
function wrapped(input: FilterInput, settings: Params): FilterInput {
  const { image, box, wanted } = input
  const margin = reachOf(settings)
  if (!reachesPast(box, margin, image.grid)) return input
  const padded = padBox(box, margin)
  const runs = image.grid.size.map((length, axis) =>
    foldRun(padded.start[axis], padded.size[axis], length + (length % 2), 'periodic').map(
      (index) => index % length,
    ),
  )
  return {
    image: { grid: boxGrid(image.grid, padded), voxels: gather(image, runs) },
    box: { start: margin, size: box.size },
    wanted,
  }
}

/** PyRadiomics does not spread the kernels at later levels: it repeats the first. */
function approximation(input: FilterInput, low: Separable, times: number): FilterInput {
  if (times === 0) return input
  return afterStage(input, marginOf([low]), 'periodic', (over) =>
    convolve(approximation(over, low, times - 1), low, 'periodic'),
  )
}

export const pyradiomicsWavelet = filter({
  id: 'pyradiomics-wavelet',
  version: 1,
  titles: [
    [/^wavelet-([LH]+)$/, 'wavelet $1'],
    [/^wavelet(\d+)-([LH]+)$/, 'wavelet level $1 $2'],
  ],
  doc: "PyRadiomics' Wavelet images, with its names. A band's letters follow the file's axes.",
  params,
  fileAxes: true,
  wraps: true,
  lists: true,
  names: (settings) => {
    const [low, ...details] = bandsOf(settings)
    const prefix = (level: number): string => `wavelet${level === 1 ? '' : level}-`
    const levels = Array.from({ length: settings.level }, (_, n) =>
      details.map((band) => prefix(n + 1) + band),
    )
    return [...levels.flat(), prefix(settings.level) + low]
  },
  reach: reachOf,
  *apply(input, settings) {
    const source = wrapped(input, settings)
    const [low, ...details] = bandsOf(settings).map((band) => bandKernels(settings, band))
    for (let level = 1; level <= settings.level; level++) {
      const bands = level < settings.level ? details : [...details, low]
      yield* convolveWanted(
        approximation(source, low, settings.startLevel + level - 1),
        bands,
        'periodic',
      )
    }
  },
})
