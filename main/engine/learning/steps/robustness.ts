import * as z from 'zod'
import { InputError } from '../../input-error'
import { message } from '../../message'
import {
  fewestRowsForIcc,
  intraclassCorrelation,
  meanSquaresOf,
} from '../../statistics/intraclass-correlation'
import type { Column } from '../dataset'
import { step } from '../entries'
import { byName } from '../transforms/kind'

const unreplicated = message(
  `The robustness step needs features from a second reader or from perturbed masks, for ${fewestRowsForIcc} patients or more of each training set.`,
  { action: 'Have the masks measured again', setting: 'replicates' },
  { action: 'Remove the step', setting: '' },
)

/**
 * Each replicate's columns by name. A reader with only one or two rows is dropped, because every
 * correlation would be undefined.
 */
export function usableReplicates(
  replicates: readonly (readonly Column[])[],
): Map<string, Column>[] {
  return replicates
    .filter((replicate) =>
      replicate.some(({ values }) => values.filter(Number.isFinite).length >= fewestRowsForIcc),
    )
    .map(byName)
}

export const robustness = step({
  id: 'robustness',
  doc: 'Keeps the features that are reproducible between readers or perturbed masks, by their intraclass correlation (ICC) in the training patients. A feature that was not measured again is kept.',
  outcomes: ['classes', 'survival'],
  stage: 'optional',
  narrows: true,
  params: z.strictObject({
    minIcc: z.number().min(0).max(1).default(0.75).describe('The minimum ICC of a kept feature.'),
    form: z
      .enum(['agreement', 'consistency'])
      .default('agreement')
      .describe(
        'Agreement is ICC(2,1). Consistency is ICC(3,1), which ignores a constant difference between readers.',
      ),
  }),
  obstacle: ({ replicatedRows, mayGainRows }) =>
    replicatedRows < (mayGainRows ? 1 : fewestRowsForIcc) ? unreplicated : undefined,
  fit(training, { minIcc, form }, { note }) {
    const features = training.columns.filter(({ role }) => role === 'feature')
    if (features.length === 0) return {}
    const replicates = usableReplicates(training.replicates ?? [])
    if (replicates.length === 0) throw new InputError(unreplicated)
    const columns = training.columns.filter(({ name, role, values, levels }) => {
      const others = replicates.flatMap((replicate) => replicate.get(name)?.values ?? [])
      if (role === 'covariate' || levels || others.length === 0) return true
      return intraclassCorrelation(meanSquaresOf([values, ...others]), form) >= minIcc
    })
    const dropped = training.columns.length - columns.length
    note(
      `${features.length - dropped} of ${features.length} features were robust (ICC ≥ ${minIcc}).`,
    )
    return { training: { ...training, columns, replicates: undefined } }
  },
})
