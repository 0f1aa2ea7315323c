import { runFold, overallBlock } from '../../../main/engine/validation/fitting/run-fold'
import { Resampling } from '../../../main/engine/validation/inference/resampling'
import { foldsOf, planAnalysis } from '../../../main/engine/validation/plan'
import { siteScoresOf } from '../../../main/engine/validation/scoring/groups'
import { scoreBlocks } from '../../../main/engine/validation/scoring/score-predictions'

function joined(first, second) {
  const patients = [...first.patients, ...second.patients.map((name) => `new ${name}`)]
  return {
    rowCount: patients.length,
    patients,
    samples: patients,
    sites: [...first.sites, ...second.sites],
    columns: first.columns.map((column, j) => ({
      ...column,
      values: Float64Array.of(...column.values, ...second.columns[j].values),
    })),
    outcome: { ...first.outcome, labels: Int32Array.of(...first.outcome.labels, ...second.outcome.labels) },
  }
}

/**
 * What the models of a leave-one-site-out validation score on many new patients of their held-out
 * sites. That is what its accuracies estimate: whether a model calls a whole unseen site positive
 * depends on its training patients, so the mean over cohorts describes none of them.
 */
export function onNewPatients({ dataset }, { dataset: others }, { settings, seed }) {
  const both = joined(dataset, others)
  const [own, plan] = [dataset, both].map((one) => planAnalysis({ dataset: one }, settings, seed).whole)
  const blocks = foldsOf(own, 0, 0).map(({ training, heldOut: [first] }, n) => {
    const heldOut = Int32Array.from(both.sites.keys()).filter(
      (row) => row >= dataset.rowCount && both.sites[row] === dataset.sites[first],
    )
    const random = plan.random.fork(`leave-one-site-out 0 fold ${n}`)
    return overallBlock(plan, runFold(plan, { training, heldOut }, random))
  })
  const resampling = new Resampling(plan.samples, 1, plan.random)
  return {
    scores: scoreBlocks(blocks, resampling, []).scores,
    sites: siteScoresOf(blocks, both.sites, resampling),
  }
}
