import { InputError } from '../../contract/errors'
import {
  type FolderOptions,
  type FolderScan,
  type FoundExam,
  type FoundImage,
  type FoundPatient,
  ignored,
  type PreviewCell,
  type SequenceRule,
  tumourMask,
} from '../../contract/folder'
import { naturally } from '../../rules/cohort-names'
import { groupBy } from '../../rules/group-by'
import { orderVisits } from '../../rules/visit'
import { examRecogniser, isMask, type Recognition } from './recognise'

export interface Recognised extends Recognition {
  readonly image: FoundImage
  readonly reader: string
  readonly certainty: 'chosen' | 'sure' | 'unsure'
}

export interface PlannedCell {
  readonly sequence: string
  readonly state: PreviewCell['state']
  readonly candidates: readonly Recognised[]
  /** One image, or for masks one for each reader. */
  readonly taken: readonly Recognised[]
}

export interface PlannedExam {
  readonly exam: FoundExam
  readonly cells: readonly PlannedCell[]
  readonly others: readonly Recognised[]
}

export interface PlannedPatient extends FoundPatient {
  readonly getsPseudonym: boolean
  /** Earliest first. */
  readonly exams: readonly PlannedExam[]
}

const examKey = ({ exam }: FoundImage): string => exam.studyKey ?? exam.visit.key

const patientIn = (image: FoundImage, { patientsFrom }: FolderOptions): FoundPatient =>
  (patientsFrom === 'folders' && image.folderPatient) || image.patient

function recogniseAll(
  images: readonly FoundImage[],
  rules: readonly SequenceRule[],
  options: FolderOptions,
): Recognised[] {
  const choices = new Map(options.choices.map((choice) => [choice.image, choice]))
  const ids = new Set(images.map(({ id }) => id))
  const unknownChoice = options.choices.find(({ image }) => !ids.has(image))
  if (unknownChoice)
    throw new InputError(
      `The folder has no image with the id ${unknownChoice.image}. Scan it again.`,
    )
  const recognise = examRecogniser(rules)
  const exams = groupBy(images, (image) => `${patientIn(image, options).id}|${examKey(image)}`)
  return [...exams.values()].flatMap((exam) =>
    recognise(exam).map(({ sequence, doubt }, at): Recognised => {
      const image = exam[at]
      const choice = choices.get(image.id)
      if (!choice)
        return { image, sequence, doubt, reader: '', certainty: doubt ? 'unsure' : 'sure' }
      const { reader = '' } = choice
      return { image, sequence: choice.sequence, doubt: null, reader, certainty: 'chosen' }
    }),
  )
}

/** The candidates that pass the test, or all of them if none passes. */
function preferring(
  candidates: readonly Recognised[],
  passes: (recognised: Recognised) => boolean,
): readonly Recognised[] {
  return candidates.some(passes) ? candidates.filter(passes) : candidates
}

function chooseImage(
  candidates: readonly Recognised[],
  options: FolderOptions,
): Recognised | PreviewCell['state'] {
  const best = [
    ({ certainty }: Recognised) => certainty === 'chosen',
    ({ certainty }: Recognised) => certainty !== 'unsure',
    ({ image, sequence }: Recognised) => isMask(sequence) || !image.isDerived,
    ({ image, sequence }: Recognised) => isMask(sequence) || image.grid?.size[2] !== 1,
    ({ image, sequence }: Recognised) => isMask(sequence) || image.problem === null,
  ].reduce(preferring, candidates)
  if (best[0].certainty === 'unsure' && !options.acceptUnsure) return 'unsure'
  if (best.some(({ image }) => image.problem)) return 'damaged'
  if (best.length === 1) return best[0]
  // Never choose between two masks: they are two readers or two structures, and neither order nor
  // size says which is wanted.
  if (options.duplicates === 'ask' || isMask(best[0].sequence)) return 'duplicate'
  const slices = ({ image }: Recognised): number =>
    options.duplicates === 'last' ? 0 : (image.grid?.size[2] ?? 0)
  const number = ({ image }: Recognised): number => image.seriesNumber ?? 0
  return best.toSorted((a, b) => slices(a) - slices(b) || number(a) - number(b))[best.length - 1]
}

function planExam(images: readonly Recognised[], options: FolderOptions): PlannedExam {
  const isOther = ({ sequence }: Recognised): boolean => sequence === null || sequence === ignored
  const bySequence = groupBy(
    images.filter((recognised) => !isOther(recognised)),
    ({ sequence }) => sequence ?? '',
  )
  const cells = [...bySequence].map(([sequence, candidates]): PlannedCell => {
    const wanted = preferring(candidates, ({ certainty }) => certainty === 'chosen')
    const byReader = groupBy(wanted, ({ reader }) => (sequence === tumourMask ? reader : ''))
    const decisions = [...byReader.values()].map((group) => chooseImage(group, options))
    const state = decisions.find((decision) => typeof decision === 'string') ?? 'ready'
    const taken =
      state === 'ready' ? decisions.filter((decision) => typeof decision !== 'string') : []
    return { sequence, state, candidates, taken }
  })
  return { exam: images[0].image.exam, cells, others: images.filter(isOther) }
}

/** Groups a folder's images by patient, exam and sequence, and decides which images to import. */
export function planFolder(
  { images }: FolderScan,
  rules: readonly SequenceRule[],
  options: FolderOptions,
): PlannedPatient[] {
  const patientOf = ({ image }: Recognised): FoundPatient => patientIn(image, options)
  const byPatient = groupBy(
    recogniseAll(images, rules, options),
    (recognised) => patientOf(recognised).id,
  )
  return [...byPatient]
    .sort(([a], [b]) => naturally(a, b))
    .map(([id, group]) => {
      const concerns = group.map((recognised) => patientOf(recognised).concern)
      const concern = concerns.includes('spells-identity')
        ? 'spells-identity'
        : (concerns.find(Boolean) ?? null)
      const birthDates = [...new Set(group.map((recognised) => patientOf(recognised).birthDate))]
        .filter(Boolean)
        .sort()
      const problem =
        'its patient id is shared by people with different birth dates. Take patients from folders, or correct the ids.'
      const isShared = birthDates.length > 1 && options.patientsFrom === 'headers'
      const checked = isShared
        ? group.map((recognised) => ({ ...recognised, image: { ...recognised.image, problem } }))
        : group
      const found = groupBy(checked, ({ image }) => examKey(image))
      const { ordered: exams } = orderVisits(
        [...found.values()].map((examImages) => planExam(examImages, options)),
        ({ exam }) => exam.visit,
      )
      const getsPseudonym =
        options.ids === 'pseudonyms' ||
        concern === 'spells-identity' ||
        (options.ids === 'safe' && concern !== null)
      return { id, concern, birthDate: birthDates[0] ?? '', getsPseudonym, exams }
    })
}
