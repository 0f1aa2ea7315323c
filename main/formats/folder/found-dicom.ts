import { dirname, relative } from 'node:path'
import type { FoundExam, FoundImage, FoundPatient } from '../../contract/folder'
import { groupBy } from '../../rules/group-by'
import { isDated, looksLikeVisit, readVisit } from '../../engine/cohort/visit'
import type { Catalogue, SeriesHeader, Stack } from '../dicom/catalogue'
import { type Identity, isHospitalNumber, withoutName } from '../dicom/identity'
import { joinSplitSeries } from '../dicom/join-split'
import { layOut } from '../dicom/layout'
import { imageKey, stackHeader } from '../dicom/read-dicom'
import { looksLikeName } from './file-names'
import { attempt, foldersOf, shortHash } from './found'

/** People often name a DICOM folder after the patient, and anonymisers do not rename folders. */
const maybeSurname = (folder: string): boolean => /\p{L}{2}/u.test(folder) && !/\d/.test(folder)

function patientOf(id: string, identity: Identity, maybeName = false): FoundPatient {
  const spellsIdentity = withoutName(id, identity) !== id
  const looksIdentifying = isHospitalNumber({ ...identity, id }) || looksLikeName(id) || maybeName
  const concern = spellsIdentity ? 'spells-identity' : looksIdentifying ? 'looks-identifying' : null
  return { id, concern, birthDate: identity.birthDate }
}

/**
 * Whether a folder names a visit. `pre` and `post` alone do not: they may mean before and after
 * contrast.
 */
function namesVisit(folder: string): boolean {
  const visit = readVisit(folder)
  return (
    looksLikeVisit(folder) &&
    visit.stage !== null &&
    !['before', 'after'].includes(visit.stage.id) &&
    !isDated(visit)
  )
}

/**
 * A study is ordered by its date and time, and named after a folder such as `preop` if there is
 * one.
 */
function examOf({ studyStart, studyUid }: SeriesHeader, folders: readonly string[]): FoundExam {
  const [date, time] = studyStart.split(' ')
  const day = readVisit(date).dates.dmy
  const name = folders.findLast(namesVisit) ?? null
  const dates = day === undefined ? {} : { dmy: day + Number(`0.${time.replace(/\D/g, '')}`) }
  return { visit: { ...readVisit(name ?? 'study'), dates }, name, studyKey: shortHash(studyUid) }
}

type Described = Omit<
  FoundImage,
  'id' | 'isSegmentation' | 'grid' | 'frames' | 'isDerived' | 'problem'
>

function describe(root: string, path: string, header: SeriesHeader): Described {
  const { identity } = header
  const [rootName, ...folders] = foldersOf(root, path)
  const folder = folders.at(0) ?? rootName
  const folderPatient = patientOf(folder, identity, maybeSurname(folder))
  // An anonymiser may leave every patient with no id, or with the same word.
  const hasId = !/^(anon\D*|none|unknown|)$/i.test(identity.id)
  return {
    path,
    patient: hasId ? patientOf(identity.id, identity) : folderPatient,
    folderPatient,
    exam: examOf(header, [rootName, ...folders]),
    name: header.description,
    protocol: header.protocol,
    seriesNumber: header.seriesNumber,
    contrastAgent: header.contrastAgent,
    tags: header.tags,
  }
}

function foundStack(root: string, stack: Stack, damaged: ReadonlySet<string>): FoundImage {
  const filePaths = [...new Set(stack.slices.map(({ path }) => path))]
  const { value: layout, problem } = attempt(() => layOut(root, stack.slices))
  // A missing first or last slice leaves no gap, so any damaged file marks its whole series as
  // damaged.
  const isDamaged = stack.slices.some(
    ({ seriesUid, path }) => damaged.has(seriesUid) || damaged.has(dirname(path)),
  )
  return {
    ...describe(root, filePaths[0], stackHeader(stack)),
    id: shortHash(relative(root, filePaths[0]), imageKey(stack)),
    dicom: { filePaths, imageKey: imageKey(stack) },
    isSegmentation: false,
    startSeconds: layout?.positions[0][0].time.seconds,
    grid: layout?.grid ?? null,
    frames: layout?.positions[0].length ?? 1,
    isDerived: /^DERIVED|^\w+\\SECONDARY|\\(P|PHASE|R|I)(\\|\|)/.test(stack.slices[0].kind),
    problem: isDamaged
      ? 'one of its files is truncated or damaged. Copy or export it again.'
      : problem,
  }
}

export function foundDicom(root: string, catalogue: Catalogue): FoundImage[] {
  const damaged = new Set(
    catalogue.damaged.map(({ seriesUid, path }) => seriesUid || dirname(path)),
  )
  const scans = joinSplitSeries(catalogue.stacks).map((stack) => ({
    header: stack.header,
    image: foundStack(root, stack, damaged),
  }))
  const bySeries = groupBy(scans, ({ header }) => `${header.identity.id}|${header.seriesUid}`)
  const segmentations = catalogue.segmentations.map(({ header, path, drawnOnUid }): FoundImage => {
    const scan = bySeries
      .get(`${header.identity.id}|${drawnOnUid}`)
      ?.find(({ image }) => image.grid)?.image
    const described = describe(root, path, header)
    const lacksGrid = !scan && header.tags.Modality === 'RTSTRUCT'
    return {
      ...described,
      // Contours are often saved as a separate study, dated when they were drawn. Use their scan's
      // exam.
      ...(scan && { patient: scan.patient, folderPatient: scan.folderPatient, exam: scan.exam }),
      id: shortHash(relative(root, path)),
      isSegmentation: true,
      drawnOn: scan?.id,
      grid: scan?.grid ?? null,
      frames: 1,
      isDerived: false,
      problem: lacksGrid
        ? 'the series that it was drawn on is missing or damaged. Export that too.'
        : null,
    }
  })
  return [...scans.map(({ image }) => image), ...segmentations]
}
