// A real head with a skull and a synthetic tumour, enlarged to the sizes of clinical scans.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { resampleNearest } from '../../main/engine/image/nearest'
import { type Grid, type Vec3, vec3, type Volume } from '../../main/engine/image/volume'
import { typicalRange } from '../../main/engine/intensity/levels'
import {
  gridCentreMm,
  inverse,
  moveGrid,
  translation,
} from '../../main/engine/registration/transform'
import { warpScan } from '../../main/engine/registration/warp-scan'
import { Random } from '../../main/engine/statistics/random'
import { readVolume, writeSeries, writeVolume } from '../../main/formats/image'
import { rigidAbout } from '../support/misalign'
import { referencePath } from '../support/reference-data'
import { csvOf } from '../support/synthetic-scans'
import { writeDicomSeries } from './dicom-series'

export const headSizes = {
  thick: { size: [512, 512, 24], spacingMm: [0.45, 0.45, 6] },
  fine: { size: [512, 512, 300], spacingMm: [0.5, 0.5, 0.6] },
} as const

const [necrosis, oedema, enhancing] = [1, 2, 4]

function tumourIn({ grid, voxels }: Volume, radiusMm: number) {
  const [width, height] = grid.size
  const labels = Uint8Array.from(voxels, (_, at) => {
    const row = Math.floor(at / width)
    const out = Math.hypot((at % width) - 110, (row % height) - 90, row / height - 115) / radiusMm
    return out < 0.4 ? necrosis : out < 0.65 ? enhancing : out < 1 ? oedema : 0
  })
  return { grid, voxels: labels }
}

/** The head as post-contrast T1 and as a made-up FLAIR, at 1 mm. */
function visitOf(head: Volume, radiusMm: number) {
  const mask = tumourIn(head, radiusMm)
  const [, high] = typicalRange(head.voxels)
  const inTumour = { [necrosis]: 250, [enhancing]: 1100 }
  const t1ce = Float32Array.from(
    head.voxels,
    (value, at) => inTumour[mask.voxels[at]] ?? (1000 * value) / high,
  )
  const flair = t1ce.map((value, at) =>
    mask.voxels[at] ? 1000 : Math.min(value / 200, 1) * (1000 - 0.7 * Math.min(value, 1000)),
  )
  return { mask, t1ce: { ...head, voxels: t1ce }, flair: { ...head, voxels: flair } }
}

function gridOver(head: Volume, size: Vec3, spacingMm: Vec3): Grid {
  const grid: Grid = {
    size,
    spacingMm,
    originMm: [0, 0, 0],
    direction: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  }
  const [from, to] = [grid, head.grid].map(gridCentreMm)
  return moveGrid(grid, [translation(vec3((axis) => to[axis] - from[axis]))])
}

/** As in a real scan, the air has noise too, so that no part of the file compresses to nothing. */
function withNoise({ grid, voxels: clean }: Volume, random: Random, gain = 1) {
  const voxels = new Int16Array(clean.length)
  for (let at = 0; at < clean.length; at++)
    voxels[at] = gain * Math.max(0, clean[at]) + 16 * random.uniform()
  return { grid, voxels }
}

const bValues = [0, 500, 500, 500, 1000, 1000, 1000]
const bolusAt = (frame: number) =>
  frame < 12 ? 0 : 0.45 * ((frame - 12) / 5) ** 2 * Math.exp(2 - (2 * (frame - 12)) / 5)

/**
 * Writes two visits of one patient, unless the folder has them already. `first.csv` lists the first
 * visit, `series.csv` the same with diffusion and perfusion series, and `visits.csv` both visits.
 * `dicom` is the first T1 scan again.
 */
export async function writeLargeHead(folder: string, sizeName: keyof typeof headSizes) {
  const path = (name: string) => join(folder, name)
  if (existsSync(path('visits.csv'))) return path
  mkdirSync(folder, { recursive: true })
  const random = new Random(1)
  const head = await readVolume(referencePath('raw_heads/swiss_atlas/atlasImage.mha'))
  const grid = gridOver(head, headSizes[sizeName].size, headSizes[sizeName].spacingMm)
  const nod = rigidAbout(grid, [6, -4, 8], [7, -5, 4])
  const rows = []
  const visits = [visitOf(head, 24), visitOf(head, 28)]
  for (const [n, visit] of visits.entries()) {
    const files = { t1ce: `t1ce${n}.nii.gz`, flair: `flair${n}.nii.gz`, mask: `mask${n}.nii.gz` }
    const lying = n === 0 ? [] : [rigidAbout(grid, [-5, 3, 2], [-4, 6, 3])]
    for (const sequence of ['t1ce', 'flair'] as const) {
      const moves = sequence === 'flair' ? [inverse(nod), ...lying] : lying
      const scan = withNoise(warpScan(visit[sequence], grid, moves, 0), random)
      await writeVolume(path(files[sequence]), scan)
      if (n === 0 && sequence === 't1ce') writeDicomSeries(path('dicom'), scan)
    }
    const { voxels } = resampleNearest(visit.mask, moveGrid(grid, lying))
    await writeVolume(path(files.mask), { grid, voxels })
    rows.push({ patient: 'P1', exam: `month ${3 * n}`, ...files })
  }

  const coarse = warpScan(visits[0].flair, gridOver(head, [128, 128, 24], [1.8, 1.8, 6]), [nod], 0)
  const seriesOf = (gains: number[]) => ({
    grid: coarse.grid,
    frames: gains.map((gain) => withNoise(coarse, random, gain).voxels),
    secondsPerFrame: 1.5,
  })
  await writeSeries(path('dwi.nii.gz'), seriesOf(bValues.map((b) => Math.exp(-0.0008 * b))))
  writeFileSync(path('dwi.bval'), bValues.join(' '))
  const bolus = Array.from({ length: 60 }, (_, frame) => Math.exp(-bolusAt(frame)))
  await writeSeries(path('dsc.nii.gz'), seriesOf(bolus))

  writeFileSync(path('first.csv'), csvOf([rows[0]]))
  writeFileSync(path('series.csv'), csvOf([{ ...rows[0], dwi: 'dwi.nii.gz', dsc: 'dsc.nii.gz' }]))
  writeFileSync(path('visits.csv'), csvOf(rows))
  return path
}
