// Youden's index in new synthetic patients at three thresholds, for docs/reference/validation-checks.md.
// npx tsx test/bench/conclusions/thresholds.ts
import { mean, variance } from '../../../main/engine/statistics/descriptive'
import { fitFinal } from '../../../main/engine/validation/fitting/final-fit'
import { predictModel } from '../../../main/engine/validation/fitting/final-model'
import { planAnalysis } from '../../../main/engine/validation/plan'
import { analysisSettings } from '../../../main/engine/validation/settings'
import { syntheticCohort } from '../../support/synthetic-cohort'

const design = { features: 8, informative: 2, effect: 1 }
const others = syntheticCohort({ ...design, sizes: [1000, 1000], seed: -1 })
const settings = analysisSettings.parse({ threshold: { use: 'youden', from: 'inner-folds' } })
const found = { share: [], searched: [], half: [] }
for (let seed = 0; seed < 100; seed++) {
  const dataset = syntheticCohort({ ...design, sizes: [60, 20], seed })
  const { model } = fitFinal(planAnalysis({ dataset }, settings, seed).whole)
  const { predictions } = predictModel(model, others)
  const thresholds = { share: 20 / 80, searched: model.threshold.value, half: 0.5 }
  for (const [name, threshold] of Object.entries(thresholds)) {
    const right = predictions.map(([, p], n) =>
      Number(Number(p > threshold) === others.outcome.labels[n]),
    )
    // With equal classes, the index is twice the accuracy less one.
    found[name].push(2 * mean(right) - 1)
  }
}
for (const [name, own] of Object.entries(found))
  console.log(`${name}: ${mean(own).toFixed(2)} ± ${Math.sqrt(variance(own)).toFixed(2)}`)
