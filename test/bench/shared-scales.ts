// Do Nyul's scale and the habitats' centres leak? Both are learned from every patient's voxels, with
// no outcome. This compares the cross-validated AUC with what it is when each fold learns its own.
//
//   npx tsx test/bench/shared-scales.ts [cohorts]
import { learnNyulScale } from '../../main/engine/intensity/nyul-scale'
import { mapLandmarks, nyulLandmarks } from '../../main/engine/intensity/standardise'
import { learnClusters } from '../../main/engine/regions/habitat'
import { mean, variance } from '../../main/engine/statistics/descriptive'
import { nearestCentre } from '../../main/engine/statistics/k-means'
import { Random } from '../../main/engine/statistics/random'
import { centredGrid } from '../support/ball-head'

const cohorts = Number(process.argv[2] ?? 200)
const [patients, folds, tumourVoxels, brainVoxels] = [20, 5, 60, 300]
const tissues = [
  [0, 0],
  [2, 1],
  [1, 3],
]
const grid = centredGrid([tumourVoxels + brainVoxels, 1, 1], [1, 1, 1])
const brain = { grid, voxels: new Uint8Array(tumourVoxels + brainVoxels).fill(1) }

/** A synthetic patient. The class shifts the tumour's mixture of tissues; the scanner bends its values. */
function patientOf(label, effect, random) {
  const weights = tissues.map((_, n) =>
    Math.exp(0.5 * random.normal() + (n === 2 ? effect * label : 0)),
  )
  const offsets = [0.3 * random.normal(), 0.3 * random.normal()]
  const tumour = Array.from({ length: tumourVoxels }, () => {
    let left = random.uniform() * (weights[0] + weights[1] + weights[2])
    const tissue = tissues[weights.findIndex((weight) => (left -= weight) < 0)]
    return tissue.map((value, n) => value + offsets[n] + 0.6 * random.normal())
  })
  const [gain, power] = [Math.exp(0.3 * random.normal()), Math.exp(0.2 * random.normal())]
  const values = [
    ...tumour.map(([, value]) => value),
    ...Array.from({ length: brainVoxels }, () => random.normal()),
  ]
  const image = { grid, voxels: Float32Array.from(values, (value) => gain * (8 + value) ** power) }
  return { label, tumour, image, sequence: 'scan', landmarks: nyulLandmarks(image, brain) }
}

/** Each learns from some patients, and gives the features of any. */
const learners = {
  "Nyul's scale": (some) => {
    const [{ landmarks: to }] = learnNyulScale(some)
    return ({ image, landmarks }) => {
      const values = mapLandmarks(image, landmarks, to).voxels.subarray(0, tumourVoxels)
      return [mean(values), Math.sqrt(variance(values))]
    }
  },
  "Habitats' centres": (some) => {
    const { spreads, centres } = learnClusters(
      some.flatMap(({ tumour }) => tumour),
      3,
      new Random('habitats'),
    )
    const scaled = (point) => point.map((value, n) => value / spreads[n])
    return ({ tumour }) => {
      const nearest = tumour.map((point) => nearestCentre(scaled(point), centres.map(scaled)))
      return centres.map((_, n) => nearest.filter((own) => own === n).length / tumourVoxels)
    }
  },
}

/** Of diagonal linear discriminant analysis, within each fold. */
function auc(cohort, featuresFor) {
  const wins = Array.from({ length: folds }, (_, fold) => {
    const [held, training] = [true, false].map((isHeld) =>
      cohort.filter((__, n) => (Math.floor(n / 2) % folds === fold) === isHeld),
    )
    const featuresOf = featuresFor(training)
    const byClass = [0, 1].map((label) =>
      training.filter((own) => own.label === label).map(featuresOf),
    )
    const weights = byClass[0][0].map((__, j) => {
      const [a, b] = byClass.map((rows) => rows.map((row) => row[j]))
      return (mean(b) - mean(a)) / (variance(a) + variance(b) || 1)
    })
    const [low, high] = [0, 1].map((label) =>
      held
        .filter((own) => own.label === label)
        .map((own) => featuresOf(own).reduce((sum, value, j) => sum + value * weights[j], 0)),
    )
    return high.flatMap((a) => low.map((b) => (a === b ? 0.5 : Number(a > b))))
  })
  return mean(wins.flat())
}

console.log(
  '| Learned | Effect | AUC, learned in each fold | AUC, learned from all | Difference (95% interval) |',
)
console.log('| --- | --- | --- | --- | --- |')
for (const [name, learn] of Object.entries(learners)) {
  for (const effect of [0, 0.8]) {
    const pairs = Array.from({ length: cohorts }, (_, seed) => {
      const random = new Random(`cohort ${seed}`)
      const cohort = Array.from({ length: patients }, (__, n) => patientOf(n % 2, effect, random))
      const shared = learn(cohort)
      return [auc(cohort, learn), auc(cohort, () => shared)]
    })
    const differences = pairs.map(([apart, shared]) => shared - apart)
    const [centre, reach] = [mean(differences), 1.96 * Math.sqrt(variance(differences) / cohorts)]
    const cells = [0, 1].map((n) => mean(pairs.map((pair) => pair[n])).toFixed(3))
    const interval = `${centre.toFixed(3)} (${(centre - reach).toFixed(3)} to ${(centre + reach).toFixed(3)})`
    console.log(`| ${[name, effect ? 'planted' : 'none', ...cells, interval].join(' | ')} |`)
  }
}
