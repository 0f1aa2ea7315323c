// How often the 95% interval of a difference between two models holds the truth in synthetic
// cohorts, for docs/validation.md.
// npx tsx test/bench/gain-coverage.ts [COHORTS]
import { mean } from '../../main/engine/statistics/descriptive'
import { analyseHere, syntheticCohort, withSurvival } from '../support/synthetic-cohort'
import { percent, printHeader, printRow } from './markdown'

const cohorts = Number(process.argv[2] ?? 400)
// f0 to f3 carry the effect, and the rest are noise.
const [good, alsoGood] = [
  ['f0', 'f1', 'f4'],
  ['f2', 'f3', 'f5'],
]
const [noise, alsoNoise] = [
  ['f4', 'f5', 'f6'],
  ['f7', 'f8', 'f9'],
]
const designs = [
  { title: 'two arms of noise', arms: [noise, alsoNoise], truth: 0 },
  { title: 'two equally good arms', arms: [good, alsoGood], truth: 0 },
  { title: 'a good arm over one of noise', arms: [good, alsoNoise] },
  { title: 'noise added to a covariate', arms: [noise], covariate: 'f0' },
  { title: 'good features added to a covariate', arms: [alsoGood], covariate: 'f0' },
]
const kinds = [false, true].flatMap((survival) => [40, 150].map((size) => ({ size, survival })))

function differenceIn({ arms, covariate = '' }, { size, survival }, seed: number) {
  const cohort = syntheticCohort({
    sizes: [size / 2, size / 2],
    features: 10,
    informative: 4,
    effect: survival ? 1.5 : 0.8,
    seed,
  })
  const columns = cohort.columns.map((column) =>
    column.name === covariate ? { ...column, role: 'covariate' } : column,
  )
  const dataset = { ...(survival ? withSurvival(cohort) : cohort), columns }
  const settings = {
    arms: arms.map((features, n) => ({ name: `arm ${n}`, features })),
    models: [{ learner: { use: survival ? 'cox' : 'lda' } }],
    // A vote needs no inner folds, and leaves each arm's own score as it is.
    combine: { arms: 'vote' },
    resamples: 300,
    ...(survival && { horizonsDays: [300] }),
  }
  const [{ comparisons, baselines }] = analyseHere({ dataset }, settings, seed).results.validations
  return (covariate ? baselines[1].gain : comparisons[0]).difference
}

printHeader(
  'difference',
  ...kinds.map(({ size, survival }) => `${size}, ${survival ? 'survival' : 'classes'}`),
)
for (const design of designs) {
  const cells = kinds.map((kind, k) => {
    const all = Array.from({ length: cohorts }, (_, n) =>
      differenceIn(design, kind, (k + 1) * cohorts + n),
    )
    // Where the two are not alike, the truth is their mean difference in cohorts of this size.
    const truth = design.truth ?? mean(all.map(({ value }) => value))
    const held = all.map(({ low, high }) => low <= truth && truth <= high)
    return `${percent(held)} (${truth.toFixed(2)})`
  })
  printRow(design.title, ...cells)
}
