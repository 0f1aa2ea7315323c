import type { Results, SampleSize } from '../../../contract/results'
import { metricName } from '../results/wording'
import { counted, fixed, listed, significant } from '../text'
import { type Table, tableIfAny } from './table'

function frequencyText({ cohort }: Results, { shares, followUp }: SampleSize): string {
  if (followUp)
    return `${significant(followUp.eventsPerYear)} events per patient-year and a mean follow-up of ${significant(followUp.meanYears)} years`
  if (shares.length === 2) return `a prevalence of ${fixed(shares[1], 3)}`
  return `class shares of ${listed(shares.map((share, k) => `${fixed(share, 3)} (${cohort.classes[k]})`))}`
}

function answerText({ cohort }: Results, { scenarios }: SampleSize): string {
  const met = scenarios.filter(({ patients }) => cohort.patients >= patients.all).length
  const answer =
    met === 0
      ? 'does not meet the criteria'
      : met === scenarios.length
        ? 'meets the criteria'
        : 'meets the criteria under one assumption only'
  return `With ${counted(cohort.patients, 'patient')}, this cohort ${answer}.`
}

export function sampleSizeTable(results: Results): Table[] {
  const { sampleSize, cohort } = results
  if (!sampleSize) return []
  const { parameters, scenarios, shares, followUp } = sampleSize
  const caption = [
    answerText(results, sampleSize),
    `They are for developing a regression on ${counted(parameters.features + parameters.covariates, 'candidate parameter')}${shares.length > 2 ? ' in each equation' : ''}: ${parameters.features} for the features and ${parameters.covariates} for the covariates.`,
  ]
  const notes = [
    'Every column that was offered to a model and varies is counted, before any selection: a number as one, and a category as its levels less one.',
    `They assume ${frequencyText(results, sampleSize)}, as in this cohort.`,
    `R² is Cox and Snell's, and can be at most ${fixed(scenarios[0].highestRSquared, 3)} here.`,
    scenarios.length > 1 &&
      `The first R² is the usual assumption where nothing is known. The second comes from this run's ${metricName(cohort)}, so it cannot be reported as a calculation made beforehand.`,
    shares.length > 2 &&
      "Pate's extension to several classes judges shrinkage for each pair of classes.",
    'The criteria do not allow for a penalty or for correlated features, which lower the need, or for trees, which raise it.',
  ]
  const row = (
    name: string,
    cell: (own: SampleSize['scenarios'][number]) => number | string | null,
  ): (number | string | null)[] => [name, ...scenarios.map(cell)]
  const rows = [
    row('Assumed R²', (own) => own.rSquared),
    row('Patients for a shrinkage factor of at least 0.9', (own) => own.patients.shrinkage),
    row(
      "Patients for an optimism of at most 0.05 in Nagelkerke's R²",
      (own) => own.patients.optimism,
    ),
    row('Patients to estimate the overall risk within 0.05', (own) => own.patients.overallRisk),
    row('Patients needed', (own) => own.patients.all),
    row(
      `Risk by day ${followUp?.day}, with its 95% interval at that size`,
      ({ risk }) =>
        risk && `${fixed(risk.value, 3)} (${fixed(risk.low, 3)}–${fixed(risk.high, 3)})`,
    ),
    row(
      'Parameters that this cohort supports, by shrinkage and optimism',
      (own) => own.supportedParameters,
    ),
  ]
  const bases = {
    conventional: 'R² of 15% of its maximum',
    'held-out': `R² from the held-out ${metricName(cohort)}`,
  }
  return tableIfAny({
    id: 'sample-size',
    title: "Sample size by Riley's criteria",
    caption: caption.join(' '),
    footnote: notes.filter(Boolean).join(' '),
    section: 'cohort',
    columns: [
      ['Criterion', 'text'],
      ...scenarios.map(({ basis }) => [bases[basis], 'number'] as const),
    ],
    rows: rows.filter(([, first]) => first !== null),
  })
}
