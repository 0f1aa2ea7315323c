import { maskStatus, type Cohort, type SurvivalRecord, type Value } from './cohort'
import { groupBy } from './group-by'
import { type CohortLabel, entryOf } from './labels'

export interface PatientRow {
  readonly id: number
  readonly code: string
  readonly person: string
  readonly exclusion: string | null
  readonly exams: readonly {
    readonly id: number
    readonly name: string
    readonly sequences: readonly string[]
    /** One for each segmentation; empty where no reader was named. */
    readonly readers: readonly string[]
    /** Whether the main mask is a segmenter's that nobody has accepted. */
    readonly isAutomatic: boolean
  }[]
  /** In the order of the listing's variables. */
  readonly values: readonly (Value | null)[]
  /** In the order of the listing's endpoints. */
  readonly survival: readonly (SurvivalRecord | null)[]
}

/** A cohort as a table, small enough to hand to the window whole. */
export interface CohortListing extends Omit<Cohort, 'patients' | 'labels'> {
  readonly sequences: readonly string[]
  /** Each with the number of segmentations that hold it. */
  readonly labels: readonly (CohortLabel & { readonly count: number })[]
  readonly rows: readonly PatientRow[]
}

/** What a cohort holds besides its table of patients. */
export interface CohortContents {
  readonly featureTables: readonly {
    readonly name: string
    readonly featureCount: number
    readonly patientIds: readonly number[]
  }[]
  readonly isPseudonymised: boolean
}

export function listingOf({ patients, ...cohort }: Cohort): CohortListing {
  const exams = patients.flatMap((patient) => patient.exams)
  const held = exams
    .flatMap(({ segmentations }) => segmentations.flatMap(({ summary }) => summary.labels))
    .filter(({ voxelCount }) => voxelCount > 0)
  const uses = groupBy(held, (label) => entryOf(cohort.labels, label))
  return {
    ...cohort,
    sequences: [
      ...new Set(exams.flatMap(({ scans }) => scans.map(({ sequence }) => sequence))),
    ].sort(),
    labels: cohort.labels.map((label) => ({ ...label, count: uses.get(label)?.length ?? 0 })),
    rows: patients.map(({ id, code, person, exclusion, exams, variables, survival }) => ({
      id,
      code,
      person,
      exclusion,
      exams: exams.map(({ id, name, scans, segmentations }) => ({
        id,
        name,
        sequences: scans.map(({ sequence }) => sequence),
        readers: segmentations.map(({ reader }) => reader),
        isAutomatic: segmentations.slice(0, 1).some((mask) => maskStatus(mask) === 'automatic'),
      })),
      values: cohort.variables.map(({ name }) => variables.get(name) ?? null),
      survival: cohort.endpoints.map((name) => survival.get(name) ?? null),
    })),
  }
}
