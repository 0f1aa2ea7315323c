import { Random } from '../../main/engine/statistics/random'
import { planAnalysis } from '../../main/engine/validation/plan'
import { analysisSettings } from '../../main/engine/validation/settings'
import { summarise } from '../../main/engine/validation/summary/summarise'
import { runUnit, unitsOf } from '../../main/engine/validation/units'

/**
 * Gaussian features f0, f1, … for classes of the given sizes. The first `informative` are shifted
 * by `effect` for each class. A patient's rows share most of their noise, as real ones do.
 */
export function syntheticCohort({
  sizes = [30, 30],
  features = 20,
  informative = 0,
  effect = 1.5,
  rows = 1,
  seed = 0,
} = {}) {
  const random = new Random(`cohort ${seed}`)
  const classOf = sizes.flatMap((size, label) => Array(size).fill(label))
  const patientOf = classOf.flatMap((_, patient) => Array(rows).fill(patient))
  const columns = Array.from({ length: features }, (_, j) => {
    const own = classOf.map((label) => random.normal() + (j < informative ? effect * label : 0))
    const values = Float64Array.from(
      patientOf,
      (p) => own[p] + (rows > 1 ? 0.3 * random.normal() : 0),
    )
    return { name: `f${j}`, role: 'feature', values }
  })
  const patients = patientOf.map((patient) => `P${patient}`)
  const labels = Int32Array.from(patientOf, (patient) => classOf[patient])
  const outcome = { kind: 'classes', classes: sizes.map((_, label) => `c${label}`), labels }
  return { rowCount: patients.length, columns, patients, samples: patients, outcome }
}

/** The same patients with a hazard that rises with the class, and about a quarter censored. */
export function withSurvival(dataset, effect = 1.5) {
  const draws = dataset.patients.map((patient, row) => {
    const random = new Random(
      `${patient} ${dataset.columns[0].values[dataset.patients.indexOf(patient)]}`,
    )
    const wait = (mean) => Math.ceil(-mean * Math.log(1 - random.uniform()))
    return [wait(600 / Math.exp(effect * dataset.outcome.labels[row])), wait(1200)]
  })
  const days = Float64Array.from(draws, (pair) => Math.min(...pair))
  const events = Uint8Array.from(draws, ([event, censoring]) => Number(event <= censoring))
  return { ...dataset, outcome: { kind: 'survival', days, events } }
}

/** A whole analysis in this process, with few resamples and no importance unless asked for. */
export function analyseHere(data, settings = {}, seed = 1) {
  const parsed = analysisSettings.parse({ resamples: 100, importance: false, ...settings })
  const analysis = planAnalysis(data, parsed, seed)
  return summarise(
    analysis,
    unitsOf(analysis).map((unit) => runUnit(analysis, unit)),
  )
}
