import { readFile } from 'node:fs/promises'
import { FileError } from './file-error'

/** The b-values in the `.bval` file beside a series, as dcm2niix writes it; null where there is none. */
export async function bValuesBeside(path: string, frames: number): Promise<number[] | null> {
  const besidePath = path.replace(/\.(nii(\.gz)?|nrrd|nhdr|mh[ad])$/i, '.bval')
  const text = besidePath === path ? null : await readFile(besidePath, 'utf8').catch(() => null)
  if (text === null) return null
  const values = text
    .trim()
    .split(/[\s,;]+/)
    .map(Number)
  if (values.length === frames && values.every((value) => value >= 0 && Number.isFinite(value)))
    return values
  throw new FileError(
    path,
    `it has ${frames} volumes, and the .bval file beside it does not give one b-value for each. Correct that file, or remove it.`,
  )
}
