import { groupBy } from '../../rules/group-by'
import { datePattern, looksLikeVisit } from '../../engine/cohort/visit'

/** What the folders and the name of an image file say about it. */
export interface NamedFile {
  readonly patient: string
  /** Empty if the source has one exam per patient. */
  readonly exam: string
  readonly name: string
}

/** Folders that sort files by kind, grade or use, and so name no patient. */
const genericFolder =
  /^(im(age|g)s?(t[rs])?|masks?|labels?(t[rs])?|seg(mentation)?s?|rois?|nii|nifti|nrrd|anat|data|raw|scans?|mri?|[hl]gg|gbm|train(ing)?|test(ing)?|val(idation)?|(pre)?processed|t[12](w|c|ce|gd)?|flair)$/i

/** Matches the start of the part of a name that describes the image, such as "t1" or "mask". */
const contentWord =
  /(^|[-_. ])(t[12](?!\d)|flair|seg|mask|label|roi|tumou?r|brain|adc|dwi|dsc|swi|mprage|image|img|ax(ial)?(?![a-z]))/i

/** Words that may come before the sequence, and are not patient ids. */
const qualifier =
  /^([23]d|sag|cor|tra|pre|post|n4|reg|co(reg)?|bet|ss|norm|manual|auto|whole|[crsw]|e?mr)$/i

/** Collections that put the time point at the end of the id. */
const idsWithExam = [
  /^(BraTS-[A-Z]+-\d{5})-(\d{3})$/i,
  /^(UPENN-GBM-\d{5})_(\d\d)$/i,
  /^(UCSF-PDGM-\d+)_(FU\d+d)$/i,
]

const trimmed = (text: string): string => text.replace(/^[-_. ]+|[-_. ]+$/g, '')

/** Short names such as `M01`, `V12` and `scan3` name patients more often than visits. */
const isVisit = (name: string): boolean =>
  looksLikeVisit(name) && !/^(\p{L}|scan|mr[it]?|irm|rmn?)[-_ ]?\d[\d_-]*$/iu.test(name)

function after(prefix: string, text: string): string | undefined {
  const follows =
    text.toLowerCase().startsWith(prefix.toLowerCase()) &&
    /^([-_. ]|$)/.test(text.slice(prefix.length))
  return follows ? trimmed(text.slice(prefix.length)) : undefined
}

/** `P01` of `P01_t1`. */
function idInName(stem: string): string {
  const id = trimmed(stem.slice(0, contentWord.exec(stem)?.index ?? stem.length))
  return id.split(/[-_ ]/).every((word) => qualifier.test(word)) ? '' : id
}

function splitExam(id: string, exam: string): Omit<NamedFile, 'name'> {
  const [, patient, timePoint] = idsWithExam.map((pattern) => pattern.exec(id)).find(Boolean) ?? []
  if (patient) return { patient, exam: timePoint }
  const starts = [...id.matchAll(/[-_ ]/g)].map(({ index }) => index)
  const at = starts.find((index) => /\d/.test(id.slice(0, index)) && isVisit(id.slice(index + 1)))
  return at === undefined
    ? { patient: id, exam }
    : { patient: id.slice(0, at), exam: id.slice(at + 1) }
}

function bidsName(folders: readonly string[], stem: string): NamedFile | undefined {
  const parts = stem.split('_')
  const entity = (key: string): string | undefined =>
    [...parts, ...folders].find((part) => new RegExp(`^${key}-[a-z0-9]+$`, 'i').test(part))
  const [patient, exam = ''] = [entity('sub'), entity('ses')]
  const name = parts.filter((part) => part !== patient && part !== exam).join('_')
  return patient === undefined ? undefined : { patient, exam, name }
}

export interface FileName {
  /** The folders from the scanned folder, which comes first, down to the file. */
  readonly folders: readonly string[]
  readonly stem: string
}

function isGeneric(folder: string): boolean {
  const words = /\d/.test(folder) ? [folder] : folder.split(/[-_ ]/)
  return words.some((word) => genericFolder.test(word))
}

/** The folders that may name a patient, and the visit below them. */
function patientFoldersOf({ folders }: FileName): { home: string[]; exam: string } {
  const home = folders
    .map((name) => name.replace(/_nifti$/i, ''))
    .filter((name) => !isGeneric(name))
  const exam = home.length > 1 && isVisit(home[home.length - 1]) ? (home.pop() ?? '') : ''
  return { home, exam }
}

/**
 * In `preop/P1` and `postop/P1`, the visit folder is above the patient. If there is only one such
 * folder, it just names the collection.
 */
function patientFoldersOfAll(files: readonly FileName[]): ReturnType<typeof patientFoldersOf>[] {
  const homes = files.map(patientFoldersOf)
  const above = homes.map(({ home, exam }) =>
    exam === ''
      ? home.slice(1, -1).findLast((name) => isVisit(name) && !datePattern.test(name))
      : undefined,
  )
  if (new Set(above.filter(Boolean)).size < 2) return homes
  return homes.map(({ home, exam }, n) => ({
    home: home.filter((name) => name !== above[n]),
    exam: above[n] ?? exam,
  }))
}

/** Whether a folder has several patients' files, judging by the ids at the start of their names. */
function holdsPatients(folder: string, isTop: boolean, prefixes: readonly string[]): boolean {
  const distinct = [...new Set(prefixes)]
  const hasDigit = (text: string): boolean => /\d/.test(text)
  const codes = distinct.filter((prefix) => /^\p{L}/u.test(prefix) && hasDigit(prefix))
  if (codes.length > 1) return true
  // In a numbered folder, a number before the name is a series number.
  if (hasDigit(folder))
    return isTop && (codes.length > 0 || distinct.some((id) => /^(0\d|\d{5})/.test(id)))
  return distinct.some(hasDigit) || (distinct.length > 1 && !distinct.includes(''))
}

/**
 * The id in each file's name. If `P01_t1` exists, the id in `P01_alpha` is `P01` too, although
 * "alpha" is not a known word.
 */
function idsInNames(files: readonly FileName[]): string[] {
  const key = ({ folders }: FileName, id: string): string => [...folders, id].join('/')
  const isKnown = ({ stem }: FileName): boolean => contentWord.test(stem)
  const knownIds = new Set(files.filter(isKnown).map((file) => key(file, idInName(file.stem))))
  return files.map((file) => {
    const id = idInName(file.stem)
    if (isKnown(file) || knownIds.has(key(file, id))) return id
    const end = [...id.matchAll(/[-_. ](?=\p{L})/gu)].findLast(
      ({ index }) => knownIds.has(key(file, id.slice(0, index))) && !isVisit(id.slice(index + 1)),
    )
    return id.slice(0, end?.index)
  })
}

export function nameFiles(files: readonly FileName[]): NamedFile[] {
  const ids = idsInNames(files)
  const homes = patientFoldersOfAll(files)
  const placed = files.map((file, n) => ({ ...file, ...homes[n], prefix: ids[n] }))
  const sharedHomes = new Set(
    [...groupBy(placed, ({ home }) => home.join('/'))]
      .filter(([path, own]) => {
        const [{ home, folders }] = own
        return holdsPatients(
          home.at(-1) ?? '',
          path === folders[0],
          own.map(({ prefix }) => prefix),
        )
      })
      .map(([path]) => path),
  )
  return placed.map(({ folders, stem, home, exam, prefix }) => {
    const id =
      (sharedHomes.has(home.join('/')) && prefix) || (home.at(-1) ?? (prefix || folders[0]))
    const rest = after(id, stem) ?? stem
    return bidsName(folders, stem) ?? { ...splitExam(id, exam), name: after(exam, rest) ?? rest }
  })
}

/** Whether an id taken from a folder or file name may be a person's name. */
export function looksLikeName(id: string): boolean {
  const words = id.match(/\p{L}{2,}/gu) ?? []
  return (
    id.includes('^') ||
    (words.length > 1 && (!/\d/.test(id) || datePattern.test(id) || /\p{L}[ ,]+\p{L}{2}/u.test(id)))
  )
}
