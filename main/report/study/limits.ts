import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'
import { isFoldWarning } from '../../engine/validation/summary/fold-warnings'
import type { Block } from '../document'
import { candidateName } from '../figures/results/wording'
import { counted, listed } from '../figures/text'
import { sampleSizeNeed } from './further-methods'
import { researchOnly } from './shared-parts'

const sentences = (some: readonly (string | false | null | undefined)[]): string[] =>
  some.filter((sentence) => typeof sentence === 'string')

/** The cautions that could change the conclusion, most important first. */
export function cautionsOf(results: Results, { run }: ReportFacts): string[] {
  const { cohort, validations, warnings, baselines } = results
  const need = sampleSizeNeed(results)
  const bySite = validations.some(({ scheme }) => scheme === 'leave-one-site-out')
  const { failures = [], quality = [] } = run?.account ?? {}
  const flagged = new Set(
    quality.filter(({ concern }) => concern >= 1).map(({ subject }) => subject),
  ).size
  return sentences([
    ...warnings.filter((warning) => !isFoldWarning(warning)),
    run &&
      run.configurations > 1 &&
      `The workspace held ${run.configurations} different studies of this cohort, including this one. If this one was picked for its result, the result is too optimistic.`,
    need &&
      cohort.patients < need.least &&
      `${need.text}, but the study has ${cohort.patients}. The fitted model may be unstable.`,
    !baselines.some(({ name }) => name.startsWith('clinical')) &&
      'No clinical variable was compared, so the features may only repeat what the clinic already knows.',
    failures.length > 0 &&
      `${counted(failures.length, 'exam')} could not be measured. The section Quality review gives the causes.`,
    flagged > 0 &&
      `The quality checks call for a review of ${counted(flagged, 'exam')}, which stayed in the analysis.`,
    `Validation was internal${bySite ? ', although whole sites were held out' : ''}. Scanners, protocols and outlines differ between hospitals, so the model may do worse elsewhere.`,
  ])
}

export function limitBlocks(results: Results, facts: ReportFacts): Block[] {
  const { cohort, fits, warnings } = results
  const changing = fits
    .filter(({ inFinalModel }) => inFinalModel)
    .flatMap((fit) =>
      fit.proportionalHazards
        .filter(({ p }) => p < 0.05)
        .map(({ name }) => `"${name}" in ${candidateName(results, fit)}`),
    )
  const list = sentences([
    ...cautionsOf(results, facts),
    'The intervals allow for which patients happened to be in this cohort. They do not allow for other hospitals, or for other analyses that were tried.',
    cohort.features > cohort.patients &&
      `There are more features (${cohort.features}) than patients (${cohort.patients}), so another cohort might select quite different ones.`,
    changing.length > 0 &&
      `The hazard ratio seems to change with time (p < 0.05) for ${listed(changing)}.`,
    researchOnly,
  ])
  const ofFolds = warnings.filter(isFoldWarning)
  return [
    { list },
    ...(ofFolds.length > 0
      ? [{ subheading: 'What happened in the folds' }, { list: ofFolds }]
      : []),
  ]
}
