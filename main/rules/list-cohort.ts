import type { Cohort } from '../contract/cohort'
import type { CohortListing } from '../contract/cohort-listing'
import { groupBy } from './group-by'
import { entryOf } from './labels'
import { maskStatus } from './masks'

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
