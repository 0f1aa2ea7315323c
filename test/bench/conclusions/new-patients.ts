import { overallBlock, runFold } from '../../../main/engine/validation/fitting/run-fold'
import { Resampling } from '../../../main/engine/validation/inference/resampling'
import { foldsOf, planAnalysis } from '../../../main/engine/validation/plan'
import { discriminationOf } from '../../../main/engine/validation/scoring/discrimination'
import { siteScoresOf } from '../../../main/engine/validation/scoring/groups'
import { scoreBlocks } from '../../../main/engine/validation/scoring/score-predictions'
import { unitsOf } from '../../../main/engine/validation/units'

function joined({ dataset: first, volume }, { dataset: second, volume: more }) {
  const patients = [...first.patients, ...second.patients.map((name) => `new ${name}`)]
  const labels = Int32Array.of(...first.outcome.labels, ...second.outcome.labels)
  const dataset = {
    rowCount: patients.length,
    patients,
    samples: patients,
    sites: first.sites && [...first.sites, ...second.sites],
    columns: first.columns.map((column, j) => ({
      ...column,
      values: Float64Array.of(...column.values, ...second.columns[j].values),
    })),
    outcome: { ...first.outcome, labels },
  }
  return { dataset, volume: volume && Float64Array.of(...volume, ...more) }
}

/**
 * What the folds' own fitted models score on many new patients, of the held-out site where there
 * are sites. It is the truth where the models differ in kind between cohorts, so that their mean
 * describes none of them: some cohorts let features in and others none, and some models call a
 * whole unseen site positive.
 */
export function onNewPatients(data, others, { settings, seed }) {
  const both = joined(data, others)
  const [own, all] = [data, both].map((one) => planAnalysis(one, settings, seed))
  const plan = all.whole
  const { sites } = both.dataset
  const newRows = others.dataset.patients.map((_, n) => data.dataset.rowCount + n)
  const units = unitsOf(own).filter(({ kind }) => kind === 'fold')
  const folds = units.map(({ repeat, fold }, n) => {
    const { training, heldOut } = foldsOf(own.whole, 0, repeat)[fold]
    const tested = newRows.filter((row) =>
      sites ? sites[row] === sites[heldOut[0]] : row % units.length === n,
    )
    const random = plan.random.fork(`${settings.validation[0].use} ${repeat} fold ${fold}`)
    return runFold(plan, { training, heldOut: Int32Array.from(tested) }, random)
  })
  const blocks = folds.map((fold) => overallBlock(plan, fold))
  const resampling = new Resampling(plan.samples, 1, plan.random)
  const { scores } = scoreBlocks(blocks, resampling, [])
  const gains = folds[0].baselines.map((_, b) => {
    const baseline = folds.map(({ samples, baselines }) => ({ samples, ...baselines[b] }))
    return scores.discrimination.value - discriminationOf(plan.samples.outcome, baseline).value()
  })
  return { scores, gains, sites: sites && siteScoresOf(blocks, sites, resampling, []) }
}
