import { existsSync } from 'node:fs'
import { InputError } from '../../contract/errors'
import { isMissingNumber } from '../table/missing'
import { resolveCell } from '../table/paths'
import { plainName, type Table, type TableColumn } from '../table/table'

export interface ImageColumn {
  readonly column: TableColumn
  readonly use: 'scan' | 'mask' | 'brain'
  /** A scan's sequence, or a mask's reader. */
  readonly name: string
}

const imageFile = /\.(nii|nii\.gz|nrrd|nhdr|mha|mhd|dcm|ima|hdr|img)"?$/i

const sequenceSpellings: Readonly<Record<string, RegExp>> = {
  t1: /^t1[wn]?$/,
  t1ce: /^t1w?(ce|c|gd|gad|post|\+c)$/,
  t2: /^t2w?$/,
  flair: /^(t2)?flair$|^t2f$/,
  dsc: /^dsc$/,
}

function classify(column: TableColumn): ImageColumn {
  const name = column.name.replace(/[\s_.-](path|file|filename|folder)$/i, '')
  const plain = plainName(name)
  if (/^brain(mask)?$/.test(plain)) return { column, use: 'brain', name: '' }
  const mask =
    /^(?:tumou?r[\s_.-]?)?(?:mask|segmentation|seg|labels?|roi)(?:[\s_.-]+(.+)|(\d+))?$/i.exec(name)
  if (mask) return { column, use: 'mask', name: mask.at(1) ?? mask.at(2) ?? '' }
  const sequence = Object.keys(sequenceSpellings).find((id) => sequenceSpellings[id].test(plain))
  return { column, use: 'scan', name: sequence ?? name.toLowerCase().replace(/\s+/g, '_') }
}

export function isPresent(cell: string): boolean {
  return !isMissingNumber(cell)
}

/**
 * Whether a column has paths. A single word counts only in a known column, since it may match a
 * folder by chance, as the grade HGG does in BraTS.
 */
function holdsPaths(table: Table, { column, use, name }: ImageColumn): boolean {
  const cells = column.texts.filter(isPresent)
  const expected = use !== 'scan' || Object.hasOwn(sequenceSpellings, name)
  const isPath = (cell: string): boolean => {
    const slashed = /[\\/]/.test(cell)
    if (imageFile.test(cell) || (expected && slashed)) return true
    return (
      (expected || (slashed && !/\.[a-z]{3,4}$/i.test(cell))) &&
      existsSync(resolveCell(table, cell))
    )
  }
  const sample = cells.slice(0, 20)
  return sample.length > 0 && sample.filter(isPath).length >= sample.length / 2
}

/** The columns that name image files or DICOM folders. */
export function imageColumnsOf(table: Table, candidates: readonly TableColumn[]): ImageColumn[] {
  const images = candidates
    .filter(({ type }) => type === 'text' || type === 'category')
    .map(classify)
    .filter((image) => holdsPaths(table, image))
  for (const image of images) {
    const twin = images.find(
      ({ use, name, column }) =>
        use === image.use &&
        (name === image.name || column.name === `${image.column.name} #2`) &&
        column !== image.column,
    )
    if (twin) {
      throw new InputError(
        `${table.path}: the columns "${image.column.name}" and "${twin.column.name}" name the same image. Rename or remove one.`,
      )
    }
  }
  // Put the unnamed reader's mask first, since the first reader to be stored is the main reader.
  return images.sort(
    (a, b) => Number(a.use === 'mask' && a.name !== '') - Number(b.use === 'mask' && b.name !== ''),
  )
}
