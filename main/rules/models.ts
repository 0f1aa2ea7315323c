import type { Application } from '../contract/api/models'
import type { ModelSummary } from '../contract/model'

/** What anyone who uses a model must be told. */
export function modelNotices({
  notice,
  synthetic,
}: Pick<ModelSummary, 'notice' | 'synthetic'>): string[] {
  return [
    ...(synthetic
      ? ['This model was trained on synthetic data. It says nothing about real patients.']
      : []),
    ...(notice ? [notice] : []),
  ]
}

export const syntheticValidationNotice =
  'The model or its validation used synthetic data, so these figures say nothing about real patients.'

/**
 * Combines the user's sequence names with the training cohort's. A training name applies only if
 * these scans have that name and lack the study's own.
 */
export function sequenceNamesFor(
  trained: Pick<Application, 'sequenceNames'>,
  settings: Pick<Application, 'sequenceNames'>,
  present: ReadonlySet<string>,
): Application['sequenceNames'] {
  return [
    ...settings.sequenceNames,
    ...trained.sequenceNames.filter(
      (sequence) => present.has(sequence.cohort) && !present.has(sequence.study),
    ),
  ]
}
