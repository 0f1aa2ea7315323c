import type { Results, WrittenModel } from '../../../contract/results'
import { counted, estimateText, fixed, listed, percent } from '../text'
import { candidateName, metricName } from './wording'

/** A formula, with the text that says which model it is. */
export interface NamedFormula {
  readonly id: 'model' | 'signature'
  readonly name: string
  readonly formula: WrittenModel
  /** Describes the model and its held-out performance. */
  readonly standing: string
}

function calibrationText({ signature }: Results): string {
  const [own, ...others] = signature?.calibration ?? []
  if (!own || others.length > 0) return ''
  const outcome = own.day === null ? `"${own.class}"` : `an event by day ${own.day}`
  const slope = own.slope ? `, and its calibration slope ${estimateText(own.slope)}` : ''
  return ` The signature predicted ${outcome} in ${percent(own.predicted)} where ${percent(own.observed.value)} was observed. Its Brier score was ${fixed(own.brier.value)}${slope}.`
}

const modelName = (results: Results): string =>
  listed(results.fits.filter((fit) => fit.inFinalModel).map((fit) => candidateName(results, fit)))

/** Describes the signature, and compares its performance with the model's. */
export function signatureText(results: Results): string {
  const { cohort, headline, signature } = results
  if (!signature) return ''
  const regression = cohort.kind === 'classes' ? 'logistic' : 'Cox'
  const size =
    signature.features.length > 0 ? counted(signature.features.length, 'feature') : 'no feature'
  return `The signature is a LASSO ${regression} regression, fitted to all patients, which kept ${size}. It is not the final model (${modelName(results)}), which the main result and the model file belong to. Fitted afresh in each fold, the signature had a held-out ${metricName(cohort)} of ${estimateText(signature.discrimination)}, and the model ${estimateText(headline)}.${calibrationText(results)}${balanceText(results)}`
}

const hasFeatures = ({ equations }: WrittenModel): boolean =>
  equations[0].terms.some(({ role }) => role === 'feature')

function modelText(results: Results, formula: WrittenModel): string {
  const { cohort, headline } = results
  const content =
    hasFeatures(formula) || cohort.features === 0
      ? ''
      : ' Fitted to all patients, it kept no feature.'
  return `This is the final model itself (${modelName(results)}), as in the model file.${content} The procedure that made it, repeated in each fold, had a held-out ${metricName(cohort)} of ${estimateText(headline)}.${balanceText(results)}`
}

function balanceText({ fits, settings }: Results): string {
  const isBalanced = settings.models.some(
    ({ name, steps }) =>
      fits.some((fit) => fit.inFinalModel && fit.model === name) &&
      steps.some(({ use }) => use === 'smote' || use === 'class-weights'),
  )
  return isBalanced
    ? " The classes were balanced in training, so the probabilities are too high for the rarer class, and are not a patient's risk."
    : ''
}

/**
 * The formulas to print: the model's if it is a short regression, and the signature's if it is
 * different.
 */
export function formulasOf(results: Results): NamedFormula[] {
  const { formula, signature, arms } = results
  const formulas: NamedFormula[] = formula
    ? [{ id: 'model', name: 'the final model', formula, standing: modelText(results, formula) }]
    : []
  if (!signature?.formula || JSON.stringify(signature.formula) === JSON.stringify(formula))
    return formulas
  // If neither has features, both are the same regression on the covariates, so only one nomogram
  // is shown.
  const isRepeated = formula && !hasFeatures(formula) && !hasFeatures(signature.formula)
  const own = isRepeated ? { ...signature.formula, nomograms: [] } : signature.formula
  const name = `the sparse signature${arms.length > 1 ? ` on ${signature.arm}` : ''}`
  return [...formulas, { id: 'signature', name, formula: own, standing: signatureText(results) }]
}
