import type { CohortName, StoredSegmentation } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import {
  adoptLabels,
  type CohortLabel,
  entryOf,
  isUnnamed,
  type LabelNaming,
  labelSchemes,
  type ListedLabel,
  nameLabels,
  namedByValue,
  namedList,
  sameName,
  withEntryName,
} from '../../rules/labels'
import { owningCohortId } from '../../store/queries/cohorts'
import { labelsOfCohort, saveCohortLabels } from '../../store/queries/labels'
import { readCohort } from '../../store/queries/load-cohort'
import { saveLabels, tumourVersions } from '../../store/queries/segmentations'
import type { Db } from '../../store/tables'
import { relabelDrafts } from '../viewing/edits'

type Version = StoredSegmentation & { readonly examId: number }

const latestOf = (versions: readonly Version[]): Version[] => [
  ...new Map(versions.map((version) => [`${version.examId} ${version.reader}`, version])).values(),
]

/** Refuses a naming that lacks one of a mask's values. The error names the patient. */
async function requireNamingFits(
  db: Db,
  cohort: CohortName,
  labelsOf: (mask: StoredSegmentation, examId: number) => readonly CohortLabel[],
  naming: LabelNaming,
): Promise<void> {
  for (const { code, exams } of (await readCohort(db, cohort)).patients) {
    try {
      for (const { id, segmentations } of exams)
        for (const mask of segmentations) nameLabels(labelsOf(mask, id), naming)
    } catch (error) {
      throw error instanceof InputError ? error.about(code) : error
    }
  }
}

/** Refuses a scheme that would swap meanings, such as renaming the label "oedema" to "necrosis". */
function refuseChangeOfMeaning(list: readonly CohortLabel[], naming: LabelNaming): void {
  if (typeof naming !== 'string') return
  const { title, labels } = labelSchemes[naming]
  for (const label of list) {
    const inScheme = labels.find(({ value }) => value === label.value)
    if (!inScheme || sameName(inScheme, label) || !labels.some((own) => sameName(own, label)))
      continue
    throw new InputError(
      `Label ${label.value} is named ${label.name}, and in ${title} it is ${inScheme.name}. To change what it means, name each value.`,
    )
  }
}

/**
 * Replaces a cohort's label list, and applies each change to every mask version and draft. `before`
 * may supply other names for a mask. Returns how many of the latest masks changed.
 */
async function replaceList(
  db: Db,
  cohortId: number,
  known: readonly ListedLabel[],
  named: readonly ListedLabel[],
  before: (version: Version) => Version['summary']['labels'] | undefined = () => undefined,
): Promise<number> {
  const relabel = <L extends CohortLabel>(label: L): L => {
    const earlier = entryOf(known, label)
    // If the mask names this label and the cohort's entry is unnamed, keep the mask's name.
    if (!earlier || (isUnnamed(earlier) && !isUnnamed(label))) return label
    return withEntryName(label, named.find(({ value }) => value === earlier.value) ?? earlier)
  }
  const versions = await tumourVersions(db, cohortId)
  const latest = new Set(latestOf(versions))
  let list = named
  let changed = 0
  for (const version of versions) {
    const own = before(version) ?? version.summary.labels.map(relabel)
    const isFromSegmenter = version.summary.segmenter !== undefined
    const adopted = adoptLabels(list, isFromSegmenter ? namedByValue(own, named) : own)
    const saved = await saveLabels(db, version, adopted.labels)
    if (!latest.has(version)) continue
    list = adopted.list
    if (saved) changed++
  }
  await relabelDrafts(db, cohortId, relabel)
  await saveCohortLabels(db, cohortId, list)
  return changed
}

/**
 * Sets the names and colours of a cohort's labels, by their values in its list. Call it in a
 * transaction.
 */
export async function nameCohortLabels(
  db: Db,
  cohort: CohortName,
  naming: LabelNaming,
  colours: Readonly<Record<string, string>>,
): Promise<number> {
  const known = await labelsOfCohort(db, owningCohortId(cohort))
  const unnamedIn = ({ summary }: StoredSegmentation): readonly CohortLabel[] =>
    summary.labels.some((label) => isUnnamed(label) && label.voxelCount > 0)
      ? summary.labels.filter(({ voxelCount }) => voxelCount > 0)
      : []
  await requireNamingFits(db, cohort, unnamedIn, naming)
  refuseChangeOfMeaning(known, naming)
  const named = namedList(known, naming).map((label) =>
    label.value in colours ? { ...label, colour: colours[label.value] } : label,
  )
  return replaceList(db, owningCohortId(cohort), known, named)
}

/**
 * Names the labels of the given exams' imported masks, by the values in their files. A named label
 * that other exams use keeps its name. Call it in a transaction.
 */
export async function nameImportedLabels(
  db: Db,
  cohort: CohortName,
  naming: LabelNaming,
  examIds: ReadonlySet<number>,
): Promise<number> {
  const isImported = ({ origin }: StoredSegmentation, examId: number): boolean =>
    origin === 'import' && examIds.has(examId)
  await requireNamingFits(
    db,
    cohort,
    (mask, id) => (isImported(mask, id) ? mask.summary.labels : []),
    naming,
  )
  const known = await labelsOfCohort(db, owningCohortId(cohort))
  const latest = latestOf(await tumourVersions(db, owningCohortId(cohort)))
  const elsewhere = latest
    .filter(({ examId }) => !examIds.has(examId))
    .flatMap(({ summary }) => summary.labels.filter((label) => !isUnnamed(label)))
  const kept = known.filter(
    (entry) => !isUnnamed(entry) && elsewhere.some((label) => entryOf(known, label) === entry),
  )
  return replaceList(
    db,
    owningCohortId(cohort),
    known,
    namedList(known, naming, kept),
    (version) =>
      latest.some(({ id }) => id === version.id) && isImported(version, version.examId)
        ? nameLabels(version.summary.labels, naming)
        : undefined,
  )
}
