import { basename, dirname, relative, sep } from 'node:path'
import type { FoundImage } from '../../contract/folder'
import { groupBy } from '../../contract/group-by'
import { imageExtension, readImageHeader } from '../image/read-image-file'
import { listsSegments } from '../segmentation/slicer-segments'
import { nameFiles } from './file-names'
import { attempt, patientByName, shortHash } from './found'
import { dateOrdersOf, visitsNamed } from './visit-order'

/** Patients' folders of one name in different places, as `site-a/001` and `site-b/001`, are different people. */
function distinguish(images: readonly FoundImage[]): FoundImage[] {
  return [...groupBy(images, ({ patient }) => patient.id)].flatMap(([id, own]) => {
    const homeOf = ({ path }: FoundImage): string => {
      const folders = dirname(path).split(sep)
      return folders[folders.lastIndexOf(id) - 1] ?? ''
    }
    const isRepeated = [...groupBy(own, ({ exam, name }) => `${exam.order}|${name}`).values()].some(
      (alike) => new Set(alike.map(homeOf)).size > 1,
    )
    if (!isRepeated || !/^\d+$/.test(id)) return own
    return own.map((image) => ({ ...image, patient: patientByName(`${homeOf(image)}_${id}`) }))
  })
}

/** NIfTI, NRRD and MetaImage files, each placed by its folders and its name. */
export function foundFiles(
  root: string,
  paths: readonly string[],
  onFile: () => void,
): FoundImage[] {
  const files = paths.map((path) => ({
    folders: [basename(root), ...relative(root, dirname(path)).split(sep).filter(Boolean)],
    stem: basename(path).replace(imageExtension, ''),
  }))
  const named = nameFiles(files)
  const orders = dateOrdersOf(named.map(({ exam }) => exam))
  const byPatient = groupBy(named, ({ patient }) => patient)
  const visitsOf = new Map<string, ReturnType<typeof visitsNamed>>()
  const images = named.map(({ patient, exam, name }, index): FoundImage => {
    const visits =
      visitsOf.get(patient) ??
      visitsNamed(byPatient.get(patient)?.map((own) => own.exam) ?? [], orders)
    visitsOf.set(patient, visits)
    const [path, { folders }] = [paths[index], files[index]]
    const { value: header, problem } = attempt(() => readImageHeader(path))
    // `t1/P01.nii.gz` and `masks/P01.nii.gz` say what they are by their folder.
    const described = name || basename(dirname(path))
    const isSegmentation = /\.seg\.nrrd$/i.test(path) || listsSegments(header ?? {})
    onFile()
    return {
      id: shortHash(relative(root, path)),
      path,
      patient: patientByName(patient),
      exam: visits.examOf(exam),
      name: described,
      isSegmentation,
      grid: header?.grid ?? null,
      frames: isSegmentation ? 1 : (header?.frameCount ?? 1),
      isDerived: folders.includes('derivatives'),
      hasContrast: false,
      tags: {},
      problem: problem ?? visits.problem,
    }
  })
  return distinguish(images)
}
