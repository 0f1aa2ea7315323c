import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { referencePath } from './reference-data'

export const brain1 = {
  imagePath: referencePath('pyradiomics/brain1_image.nrrd'),
  maskPath: referencePath('pyradiomics/brain1_label.nrrd'),
}

export const glioma = {
  imagePath: referencePath('glioma/Brats18_2013_3_1/Brats18_2013_3_1_flair.nii.gz'),
  maskPath: referencePath('bench/Brats18_2013_3_1_whole_tumour.nii.gz'),
}

/** PyRadiomics' values by name, in its order. */
export function readReference(file: string) {
  const rows: string[][] = parse(readFileSync(referencePath(file)), { from: 2 })
  return new Map(rows.map(([name, value]) => [name, Number(value)]))
}
