import * as z from 'zod'
import { vec3 } from '../../image/volume'
import { filter } from '../filter'
import { sigmasMm } from '../params'
import { wantedRuns } from '../wanted'
import { margin, recursiveLaplacian } from './recursive-laplacian'
import { WantedPlanes } from './wanted-planes'

export const pyradiomicsLog = filter({
  id: 'pyradiomics-log',
  version: 1,
  titles: [
    [/^log-sigma-(\d+)(?:-0)?-mm-3D$/, 'LoG $1 mm'],
    [/^log-sigma-(\d+)-(\d+)-mm-3D$/, 'LoG $1.$2 mm'],
  ],
  doc: "PyRadiomics' LoG images, with its names: ITK's recursive Laplacian of a Gaussian, times σ². Missing where the image is too thin for the scale.",
  params: z.strictObject({
    sigmaMm: sigmasMm,
    wholeNumberNames: z
      .boolean()
      .default(false)
      .describe(
        'Names a whole sigma `1` and not `1-0`, as PyRadiomics does when its file has no decimal point.',
      ),
  }),
  fileAxes: true,
  lists: true,
  names: ({ sigmaMm, wholeNumberNames }) =>
    sigmaMm.map((sigma) => {
      const text = Number.isInteger(sigma) && !wholeNumberNames ? sigma.toFixed(1) : String(sigma)
      return `log-sigma-${text.replace('.', '-')}-mm-3D`
    }),
  reach: ({ sigmaMm }, spacingMm) =>
    vec3((axis) => Math.max(3, margin(Math.max(...sigmaMm), spacingMm)[axis])),
  *apply(input, { sigmaMm }) {
    const { size, spacingMm } = input.image.grid
    const wanted = new WantedPlanes(wantedRuns(input), input.box.size)
    for (const sigma of sigmaMm) {
      const fits = size.every(
        (length, axis) => length >= Math.max(4, Math.ceil(sigma / spacingMm[axis]) + 1),
      )
      if (fits) yield* recursiveLaplacian(input, wanted, sigma)
      else yield new Float64Array(wanted.voxelCount).fill(NaN)
    }
  },
})
