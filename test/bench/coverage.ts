// How often the headline's 95% interval holds the truth in synthetic cohorts, for docs/validation.md.
// npx tsx test/bench/coverage.ts [COHORTS]
import { mean } from '../../main/engine/statistics/descriptive'
import { analyseHere, syntheticCohort, withSurvival } from '../support/synthetic-cohort'
import { percent, printHeader, printRow } from './markdown'

const cohorts = Number(process.argv[2] ?? 300)
const kFold = (folds, repeats) => ({ use: 'k-fold', folds, repeats })
const designs = [
  { sizes: [14, 5] },
  { sizes: [40, 20] },
  { sizes: [100, 100] },
  { validation: kFold(5, 1) },
  { validation: kFold(10, 5) },
  { validation: { use: 'leave-one-out' } },
  { validation: { use: 'bootstrap', repeats: 40 } },
  { survival: true },
  { effect: 0.5 },
  { effect: 1.2 },
  { survival: true, effect: 1.5 },
] as { sizes?; validation?; survival?; effect? }[]

printHeader('patients', 'validation', 'truth', 'held', 'held if not widened', 'effect claimed')
for (const { sizes = [30, 30], validation = kFold(5, 5), survival, effect = 0 } of designs) {
  const all = Array.from({ length: cohorts }, (_, seed) => {
    const cohort = syntheticCohort({ sizes, features: 8, informative: 2, effect, seed })
    const dataset = survival ? withSurvival(cohort, effect) : cohort
    const models = [{ learner: { use: survival ? 'cox' : 'naive-bayes' } }]
    const settings = { models, validation: [validation], ...(survival && { horizonsDays: [300] }) }
    const { headline, validations, verdict } = analyseHere({ dataset }, settings, seed).results
    const [{ description, varianceInflation }] = validations
    return { ...headline, description, varianceInflation, verdict }
  })
  // With an effect, the truth is what the procedure scores on average in cohorts of this size.
  const truth = effect === 0 ? 0.5 : mean(all.map(({ value }) => value))
  const holds = ({ value, low, high }, shrink = 1) =>
    value + (low - value) / shrink <= truth && truth <= value + (high - value) / shrink
  printRow(
    survival ? `${sizes[0] + sizes[1]}, survival` : sizes.join(' + '),
    all[0].description.replace('stratified ', '').replace(' cross-validation', ''),
    truth.toFixed(2),
    percent(all.map((own) => holds(own))),
    percent(all.map((own) => holds(own, Math.sqrt(own.varianceInflation)))),
    percent(all.map(({ verdict }) => verdict.startsWith('The features predict'))),
  )
}
