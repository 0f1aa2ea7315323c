import { readFileSync, writeFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { rangeOf } from '../../main/engine/filters/descriptors/grey-levels'
import { uncrop } from '../../main/engine/image/box'
import { vec3, type Volume } from '../../main/engine/image/volume'
import { labelMask } from '../../main/engine/regions/sets'
import { readVolume, writeVolume } from '../../main/formats/image'
import { readSegmentation } from '../../main/formats/segmentation'
import { referencePath } from '../support/reference-data'
import type { FreshPath } from './case'

export const batchParams = referencePath('bench/filters.yaml')

const fullSize = [240, 240, 155] as const
/** Brighter scans have hundreds of grey levels at a bin width of 25, which is not its usual use. */
const highestIntensity = 5000

/** The reference scans are cropped to the brain; this puts their empty margin back. */
export function padded({ grid, voxels }: Volume): Volume {
  const start = vec3((axis) => (fullSize[axis] - grid.size[axis]) >> 1)
  return uncrop(voxels, { start, size: grid.size }, { ...grid, size: fullSize })
}

/** Writes the gliomas' FLAIR and whole tumour at BraTS's size, and returns a row of a table for each. */
export async function writeFullSizeBatch(fresh: FreshPath) {
  const patients: Record<string, string>[] = parse(
    readFileSync(referencePath('glioma/manifest.csv')),
    { columns: true },
  )
  const lines: string[] = []
  for (const { flair, mask } of patients) {
    const image = await readVolume(referencePath('glioma', flair))
    if (rangeOf(image.voxels)[1] > highestIntensity) continue
    const paths = ['image', 'mask'].map((kind) => fresh(`-${kind}.nii.gz`))
    const tumour = labelMask(await readSegmentation(referencePath('glioma', mask)))
    await writeVolume(paths[0], padded(image))
    await writeVolume(paths[1], padded(tumour))
    lines.push(paths.map((path) => `"${path}"`).join())
  }
  return lines
}

export function writeBatchTable(path: string, rows: readonly string[]) {
  writeFileSync(path, ['Image,Mask', ...rows, ''].join('\n'))
  return path
}
