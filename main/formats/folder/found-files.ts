import { basename, dirname, relative, sep } from 'node:path'
import type { FoundImage } from '../../contract/folder'
import { groupBy } from '../../rules/group-by'
import { dateOrdersOf, isDated, orderVisits, readVisit } from '../../engine/cohort/visit'
import { imageExtension, readImageHeader } from '../image/read-image-file'
import { listsSegments } from '../segmentation/slicer-segments'
import { nameFiles } from './file-names'
import { attempt, foldersOf, patientByName, shortHash } from './found'

const unclearDates =
  "the dates that name its patient's visits do not show which came first. Write them as 2011-04-03."

/**
 * Patient folders with the same name in different places, such as `site-a/001` and `site-b/001`,
 * are different people.
 */
function separateSameNamedPatients(images: readonly FoundImage[]): FoundImage[] {
  return [...groupBy(images, ({ patient }) => patient.id)].flatMap(([id, own]) => {
    const parentFolderOf = ({ path }: FoundImage): string => {
      const folders = dirname(path).split(sep)
      return folders[folders.lastIndexOf(id) - 1] ?? ''
    }
    const isRepeated = [
      ...groupBy(own, ({ exam, name }) => `${exam.visit.key}|${name}`).values(),
    ].some((alike) => new Set(alike.map(parentFolderOf)).size > 1)
    if (!isRepeated || !/^\d+$/.test(id)) return own
    return own.map((image) => ({
      ...image,
      patient: patientByName(`${parentFolderOf(image)}_${id}`),
    }))
  })
}

/** Finds the patient and exam of NIfTI, NRRD and MetaImage files from their folders and names. */
export function foundFiles(
  root: string,
  paths: readonly string[],
  onFile: () => void,
): FoundImage[] {
  const files = paths.map((path) => ({
    folders: foldersOf(root, path),
    stem: basename(path).replace(imageExtension, ''),
  }))
  const named = nameFiles(files)
  const orders = dateOrdersOf(named.map(({ exam }) => exam))
  const visits = named.map(({ exam }) => readVisit(exam, orders))
  const dated = [...visits.keys()].filter((index) => isDated(visits[index]))
  const unclear = new Set(
    [...groupBy(dated, (index) => named[index].patient)].flatMap(([patient, own]) => {
      const distinct = new Map(own.map((index) => [visits[index].key, visits[index]]))
      return orderVisits([...distinct.values()], (visit) => visit).open ? [patient] : []
    }),
  )
  const images = named.map(({ patient, exam, name }, index): FoundImage => {
    const visit = visits[index]
    const [path, { folders }] = [paths[index], files[index]]
    const { value: header, problem } = attempt(() => readImageHeader(path))
    // In `t1/P01.nii.gz` and `masks/P01.nii.gz`, the folder says what the image is.
    const described = name || basename(dirname(path))
    const isSegmentation = /\.seg\.nrrd$/i.test(path) || listsSegments(header ?? {})
    onFile()
    return {
      id: shortHash(relative(root, path)),
      path,
      patient: patientByName(patient),
      exam: { visit, name: isDated(visit) ? null : exam || null },
      name: described,
      isSegmentation,
      grid: header?.grid ?? null,
      frames: isSegmentation ? 1 : (header?.frameCount ?? 1),
      isDerived: folders.includes('derivatives'),
      tags: {},
      problem: problem ?? (unclear.has(patient) ? unclearDates : null),
    }
  })
  return separateSameNamedPatients(images)
}
