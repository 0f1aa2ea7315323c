import { learnsHabitats } from '../../rules/habitats'
import { usesNyul } from '../../contract/preprocessing'
import type { ReportFacts } from '../../contract/report'
import { volumeName } from '../../engine/validation/reference/variables'
import { maskCountsText } from '../../rules/masks'
import { counted, listed } from '../figures/text'
import { balanceText, outcomeText, usesStep } from '../study/model-methods'
import { type Answer, done, type Evidence, inapplicable, partly } from './items'

// Answers that several checklists share.

type Answering = (evidence: Evidence) => Answer | undefined

export const measuredScans = ({ run }: ReportFacts): boolean => (run?.account.exams ?? 0) > 0

export const statisticsMethods = 'Methods: Validation and statistics.'

/**
 * Answers an item about features. Gyrus knows how measured features were made, but not how imported
 * features were made.
 */
export function ofMeasured({ facts }: Evidence, evidence: string): Answer | undefined {
  if (!measuredScans(facts)) return undefined
  return facts.run?.featureTables.length
    ? partly(evidence, 'Add the same for the imported features.')
    : done(evidence)
}

export const outcome: Answering = ({ results, facts }) =>
  partly(outcomeText(results, facts), 'Add how and when it was established.')

export const sampleSize: Answering = ({ cite }) =>
  done(
    cite('sample-size'),
    'It was computed after the analysis, so say how the size was first decided.',
  )

export const acquisition: Answering = ({ cite }) =>
  partly(cite('scans'), 'It gives the voxel sizes. Add the scanners and the protocol.')

export const segmentation: Answering = ({ facts: { run }, cite }) =>
  partly(
    cite('regions'),
    `${(run?.masks && maskCountsText(run.masks)) ?? ''} Add who drew or checked the masks, and how.`.trim(),
  )

export const dataSplit: Answering = ({ results: { validations }, facts: { run } }) => {
  const split = `By patient: ${listed(validations.map(({ description }) => description))}. Each pipeline was fitted within its training set.`
  const recipe = run?.recipe
  return recipe && (usesNyul(recipe.preprocessing) || learnsHabitats(recipe))
    ? partly(
        split,
        "Nyul's scale or the habitats were learned first, from all scans and no outcome.",
      )
    : done(split)
}

export const classBalance: Answering = ({ results }) =>
  results.cohort.kind === 'classes'
    ? done(balanceText(results))
    : inapplicable('The outcome is survival.')

export const confounders: Answering = ({ results, cite }) => {
  const { reference, cohort } = results
  const variables = cohort.features > 0 ? (reference?.variables ?? []) : []
  const text = [
    variables.length > 0 && `The features were tested against ${listed(variables)}.`,
    usesStep(results, 'combat') && 'ComBat harmonised the sites within each fold.',
  ]
    .filter(Boolean)
    .join(' ')
  const where = cite('added-value', 'score-ratios', 'sites*')
  return usesStep(results, 'combat') || variables.some((name) => name !== volumeName)
    ? done(text, where)
    : partly(text, `${where} No clinical variable or site was given.`)
}

export const otherPredictors: Answering = ({ results: { baselines }, cite }) =>
  // The first baseline is the no-information model, so it does not count as a comparison.
  done(baselines.length > 1 && cite('added-value', 'performance'))

export const uncertainty: Answering = ({ results: { settings } }) =>
  done(`95% intervals from ${counted(settings.resamples, 'bootstrap sample')}.`, statisticsMethods)

export const limits: Answering = () =>
  partly('The section Limits has those that Gyrus can see. Add the rest.')
