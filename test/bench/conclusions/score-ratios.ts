// How often a feature score's ratio has p < 0.05 in synthetic cohorts whose features add nothing.
// Usage: npx tsx test/bench/conclusions/score-ratios.ts [COHORTS] [WORDS OF A CASE'S NAME]
import { Random } from '../../../main/engine/statistics/random'
import { planAnalysis } from '../../../main/engine/validation/plan'
import { analysisSettings } from '../../../main/engine/validation/settings'
import { heldOutRatios } from '../../../main/engine/validation/summary/ratio-summary'
import { runUnit, unitsOf } from '../../../main/engine/validation/units'
import { classes, column, datasetOf, survival } from '../../support/learning'

const patients = 80
const twoRepeats = [{ use: 'k-fold', repeats: 2 }]
const only = (use) => [{ learner: { use } }]
const cases = [
  { name: 'classes, default model', kind: 'classes', features: 8 },
  { name: 'classes, default model, no covariate', kind: 'classes', features: 8, withAge: false },
  { name: 'survival, default model', kind: 'survival', features: 8 },
  { name: 'classes, lda', kind: 'classes', features: 8, models: only('lda') },
  { name: 'classes, lda, 2 features', kind: 'classes', features: 2, models: only('lda') },
  { name: 'survival, cox', kind: 'survival', features: 8, models: only('cox') },
]

/** With age, it predicts the outcome and every feature partly repeats it. */
function cohortOf({ kind, features, withAge = true }, random) {
  const draw = (of) => Array.from({ length: patients }, (_, row) => of(row))
  const age = draw(() => (withAge ? random.normal() : 0))
  const columns = Array.from({ length: features }, (_, j) =>
    column(
      `f${j}`,
      draw((row) => age[row] / 2 + random.normal()),
    ),
  )
  const wait = (rate) => (-365 * Math.log(1 - random.uniform())) / rate
  const times = draw((row) => [wait(Math.exp(0.7 * age[row])), wait(0.4)])
  const outcome =
    kind === 'classes'
      ? classes(draw((row) => Number(random.uniform() < 1 / (1 + Math.exp(0.4 - age[row])))))
      : survival(
          times.map((pair) => Math.min(...pair)),
          times.map(([event, end]) => Number(event < end)),
        )
  return datasetOf(withAge ? [...columns, column('age', age, 'covariate')] : columns, outcome)
}

const [count = '400', words = ''] = process.argv.slice(2)
for (const design of cases.filter(({ name }) => name.includes(words))) {
  const settings = analysisSettings.parse({
    validation: twoRepeats,
    models: design.models,
    importance: false,
  })
  const tallies = [0, 1].map(() => ({ reported: 0, above: 0, below: 0 }))
  for (let seed = 0; seed < Number(count); seed++) {
    const dataset = cohortOf(design, new Random(`${design.name} ${seed}`))
    const analysis = planAnalysis({ dataset }, settings, seed)
    const folds = unitsOf(analysis)
      .filter(({ kind }) => kind === 'fold')
      .map((unit) => runUnit(analysis, unit).output)
    heldOutRatios(analysis.whole, folds).forEach(({ ratios: [own] }, n) => {
      const ratio = design.withAge === false ? own?.unadjusted : own?.adjusted
      if (ratio) tallies[n].reported++
      if (ratio && ratio.p < 0.05) tallies[n][ratio.value > 1 ? 'above' : 'below']++
    })
  }
  console.log(
    `${design.name}, of ${count}: ${JSON.stringify({ model: tallies[0], signature: tallies[1] })}`,
  )
}
