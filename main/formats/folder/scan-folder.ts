import { existsSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import type { FolderScan, FoundImage } from '../../contract/folder'
import { groupBy } from '../../rules/group-by'
import { Catalogue } from '../dicom/catalogue'
import { imageExtension, isDicomFile } from '../image/read-image-file'
import { attempt } from './found'
import { foundDicom } from './found-dicom'
import { foundFiles } from './found-files'
import { listFiles } from './list-files'

const filesPerReport = 200

const packedName = /\.(zip|7z|rar|tar|tgz|tar\.(gz|bz2|xz)|iso)$/i
const stillPacked =
  'only ZIP archives are read, and not one within another. Unpack the others first.'

/** The folder of a file, and each above it within the root. */
function foldersAbove(root: string, path: string): string[] {
  const folder = dirname(path)
  return folder.length <= root.length || folder === path
    ? []
    : [folder, ...foldersAbove(root, folder)]
}

/** A file in the folder of a single DICOM exam, such as a mask, belongs to that exam. */
function besideDicom(
  root: string,
  files: readonly FoundImage[],
  dicom: readonly FoundImage[],
): FoundImage[] {
  const held = dicom.flatMap((image) =>
    foldersAbove(root, image.path).map((folder) => ({ folder, image })),
  )
  const byFolder = groupBy(held, ({ folder }) => folder)
  return files.map((file) => {
    const nearest = foldersAbove(root, file.path).find((folder) => byFolder.has(folder))
    const neighbours = byFolder.get(nearest ?? '')?.map(({ image }) => image) ?? []
    if (new Set(neighbours.map(({ exam }) => exam.studyKey)).size !== 1) return file
    const [{ patient, folderPatient, exam }] = neighbours
    return { ...file, patient, folderPatient, exam, isDerived: true }
  })
}

/** Finds the scans and segmentations below a folder from their headers alone. */
export function scanFolder(
  root: string,
  progress: (done: number, total: number) => void,
): FolderScan {
  // BIDS keeps the unconverted copies of its scans in `sourcedata`, so skip that folder.
  const copies =
    existsSync(join(root, 'dataset_description.json')) && join(root, 'sourcedata') + sep
  const listing = listFiles(root)
  const paths = listing.files.filter((path) => !copies || !path.startsWith(copies))
  let done = 0
  const onFile = (): void => {
    if (++done % filesPerReport === 0 || done === paths.length) progress(done, paths.length)
  }
  const catalogue = new Catalogue()
  const reasons = listing.unreadable.map(({ reason }) => reason)
  for (const path of paths.filter((name) => !imageExtension.test(name))) {
    const { value: isDicom, problem } = attempt(() => isDicomFile(path))
    if (isDicom) catalogue.add(path)
    if (problem) reasons.push(problem)
    if (packedName.test(path)) reasons.push(stillPacked)
    onFile()
  }
  const dicom = foundDicom(root, catalogue)
  const files = foundFiles(
    root,
    paths.filter((name) => imageExtension.test(name)),
    onFile,
  )
  const unplaced = [...catalogue.damaged, ...catalogue.unusable].map(({ reason }) => reason)
  const headers = [...catalogue.stacks, ...catalogue.segmentations].map(({ header }) => header)
  return {
    fileCount: paths.length,
    images: [...dicom, ...besideDicom(root, files, dicom)],
    identifiers: [...new Set(headers.flatMap(({ identity }) => identity.kinds))],
    skipped: [...groupBy([...reasons, ...unplaced], String)].map(([reason, { length }]) => ({
      reason,
      count: length,
    })),
  }
}
