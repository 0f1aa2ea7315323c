import { InputError } from '../../contract/errors'
import type { BatchRow, FeatureJobs } from '../../contract/jobs/features'
import { findColumn, readTable, requireColumn, resolveCell } from '../../formats/table'
import type { Job } from '../job'

export const readBatch: Job<FeatureJobs['features.readBatch']> = async ({ path }) => {
  if (/\.(nii|nii\.gz|nrrd|nhdr|mha|mhd|dcm)$/i.test(path)) {
    throw new InputError(`${path} is an image, so a mask must follow it: gyrus extract IMAGE MASK.`)
  }
  const table = await readTable(path)
  const [images, masks] = ['Image', 'Mask'].map((name) => requireColumn(table, name))
  const [labels, layers, brains] = ['Label', 'Label_channel', 'Brain_mask'].map((name) =>
    findColumn(table, name),
  )
  const caseOf = (row: number): BatchRow['case'] => {
    const [image, mask, label, layer, brain] = [images, masks, labels, layers, brains].map(
      (column) => column?.texts[row].trim() || undefined,
    )
    if (!image || !mask)
      return `Its ${image ? 'Mask' : 'Image'} cell is empty. Give a path, or remove the row.`
    return {
      imagePath: resolveCell(table, image),
      maskPath: resolveCell(table, mask),
      brainPath: brain && resolveCell(table, brain),
      label,
      layer: layer === undefined ? undefined : Number(layer),
    }
  }
  return {
    header: table.columns.map(({ name }) => name),
    rows: Array.from({ length: table.rowCount }, (_, row) => ({
      number: table.rowNumbers[row],
      cells: table.columns.map(({ texts }) => texts[row]),
      case: caseOf(row),
    })),
    notes: table.notes,
  }
}
