import { Random } from '../../main/engine/statistics/random'
import { takeCohort } from '../../main/engine/validation/cohort-data'
import { syntheticCohort } from './synthetic-cohort'

// Synthetic cohorts in which the features add nothing, although they or the covariates may predict.

const logistic = (x: number) => 1 / (1 + Math.exp(-x))
const column = (name, role, values) => ({ name, role, values: Float64Array.from(values) })

/** Patients with features of noise, and a stream for whatever else is drawn about them. */
function noise(patients: number, seed: number, features = 8) {
  const dataset = syntheticCohort({ sizes: [patients, 0], features, seed })
  const random = new Random(`confounders ${seed}`)
  const each = (draw) => dataset.patients.map((_, row) => draw(row))
  const classes = (probabilityOf) => ({
    ...dataset.outcome,
    labels: Int32Array.from(each((row) => Number(random.uniform() < probabilityOf(row)))),
  })
  return { dataset, random, each, classes }
}

const shifted = (columns, shiftOf) =>
  columns.map((own) => ({ ...own, values: own.values.map((value, row) => value + shiftOf(row)) }))

/** Age and volume both predict the class. The volume is also a feature, as it is in a real table. */
export function ageAndVolume(seed: number, patients = 100) {
  const { dataset, random, each, classes } = noise(patients, seed)
  const [age, size] = [0, 1].map(() => each(() => random.normal()))
  const volume = column(
    'volume',
    'feature',
    size.map((z) => 30_000 * Math.exp(0.6 * z)),
  )
  const columns = [
    column(
      'age',
      'covariate',
      age.map((z) => 60 + 12 * z),
    ),
    volume,
    ...dataset.columns,
  ]
  const outcome = classes((row) => logistic(age[row] + size[row]))
  return { dataset: { ...dataset, columns, outcome }, volume: volume.values }
}

/** The young and the old are at risk, and the features tell how far a patient is from middle age. */
export function bentAge(seed: number, patients = 200) {
  const { dataset, random, each, classes } = noise(patients, seed, 3)
  const age = each(() => random.normal())
  const columns = [
    column('age', 'covariate', age),
    ...shifted(dataset.columns, (row) => 3 * Math.abs(age[row])),
  ]
  const outcome = classes((row) => logistic(3 * (Math.abs(age[row]) - 0.8)))
  return { dataset: { ...dataset, columns, outcome } }
}

/** Sites differ in how common the class is, and each adds its own offset to every feature. */
export function siteOffset(seed: number, patients = 90) {
  const { dataset, each, classes } = noise(patients, seed)
  const columns = shifted(dataset.columns, (row) => 1.5 * (row % 3))
  const outcome = classes((row) => [0.2, 0.5, 0.8][row % 3])
  return { dataset: { ...dataset, columns, outcome, sites: each((row) => 'ABC'[row % 3]) } }
}

/** One class is mostly scanned with thick slices, which change every feature. */
export function sliceThickness(seed: number, patients = 60) {
  const { dataset, random, each, classes } = noise(patients, seed)
  const acquisition = [
    { name: 'slice spacing (mm)', values: Float64Array.from(each((row) => (row % 2 ? 5 : 1))) },
    { name: 'pixel size (mm)', values: Float64Array.from(each(() => 0.5 + random.uniform() / 2)) },
  ]
  const columns = shifted(dataset.columns, (row) => 2 * (row % 2))
  const outcome = classes((row) => (row % 2 ? 0.85 : 0.15))
  return { dataset: { ...dataset, columns, outcome }, acquisition }
}

/** Exactly so many patients have an event, at times that nothing predicts. */
export function fewEvents(seed: number, events = 5, patients = 100) {
  const { dataset, random, each } = noise(patients, seed)
  const outcome = {
    kind: 'survival',
    days: Float64Array.from(each(() => Math.ceil(1000 * random.uniform()))),
    events: Uint8Array.from(each((row) => Number(row < events))),
  }
  return { dataset: { ...dataset, outcome } }
}

/** Survival with the covariates age, whose log hazard ratio is `ageEffect`, and sex, which has none. */
export function survivalByAge(
  seed: number,
  { patients = 60, ageEffect = 0.7, followUpDays = 1500 } = {},
) {
  const { dataset, random, each } = noise(patients, seed)
  const age = each(() => random.normal())
  const sex = {
    ...column(
      'sex',
      'covariate',
      each((row) => row % 2),
    ),
    levels: ['F', 'M'],
  }
  const ends = age.map((z) => [
    (-500 * Math.log(1 - random.uniform())) / Math.exp(ageEffect * z),
    followUpDays * random.uniform(),
  ])
  const outcome = {
    kind: 'survival',
    days: Float64Array.from(ends, (pair) => Math.ceil(Math.min(...pair))),
    events: Uint8Array.from(ends, ([event, censoring]) => Number(event <= censoring)),
  }
  const columns = [column('age', 'covariate', age), sex, ...dataset.columns]
  return { dataset: { ...dataset, columns, outcome } }
}

/** The same cohort, except that the first feature also follows the class, and so does add. */
export function withSignal(data, effect = 1.8) {
  const { columns, outcome } = data.dataset
  const stronger = (column) => ({
    ...column,
    values: column.values.map((value, row) => value + effect * outcome.labels[row]),
  })
  const changed = columns.map((column) => (column.name === 'f0' ? stronger(column) : column))
  return { ...data, dataset: { ...data.dataset, columns: changed } }
}

/**
 * The same patients with several rows each, as of time points. A patient's rows share the clinical
 * values and the volume. Their features are noisy copies, and in the first rows only noise.
 */
export function withRows(data, seed: number, rows = 8) {
  const random = new Random(`rows ${seed}`)
  const cohort = takeCohort(
    data,
    data.dataset.patients.flatMap((_, row) => Array(rows).fill(row)),
  )
  const noisy = (value, row) => (row % rows < rows / 3 ? 0 : value) + 0.5 * random.normal()
  const columns = cohort.dataset.columns.map((own) =>
    /^f\d/.test(own.name) ? { ...own, values: own.values.map(noisy) } : own,
  )
  return { ...cohort, dataset: { ...cohort.dataset, columns } }
}

/** Two features predict the class, and the volume is noise. */
export function uselessVolume(seed: number, effect: number, patients = 50) {
  const random = new Random(`volume ${seed}`)
  const sizes = [patients / 2, patients / 2]
  const dataset = syntheticCohort({ sizes, features: 4, informative: 2, effect, seed })
  return { dataset, volume: Float64Array.from(dataset.patients, () => Math.exp(random.normal())) }
}

/** The volume predicts the class, and every feature is a noisy measure of the volume. */
export function echoedVolume(seed: number, patients = 50) {
  const { dataset, random, each, classes } = noise(patients, seed, 4)
  const size = each(() => random.normal())
  const columns = shifted(dataset.columns, (row) => 2 * size[row])
  const outcome = classes((row) => logistic(1.5 * size[row]))
  const volume = Float64Array.from(size, (z) => 30_000 * Math.exp(0.6 * z))
  return { dataset: { ...dataset, columns, outcome }, volume }
}
