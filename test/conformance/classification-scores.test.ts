import { describe, expect, it } from 'vitest'
import { Random } from '../../main/engine/statistics/random'
import { compare } from '../../main/engine/validation/inference/comparison'
import { Resampling } from '../../main/engine/validation/inference/resampling'
import { rankingOf } from '../../main/engine/validation/scoring/ranking'
import { scorePredictions } from '../../main/engine/validation/scoring/score-predictions'
import { noReferenceData } from '../support/reference-data'
import { statsJson, statsRows } from '../support/stats-tables'

const near = (value) => expect.closeTo(value, 9)

function reference(name, classes) {
  const rows = statsRows(`${name}_loo.csv`)
  const samples = {
    patients: rows.map(({ row }) => `P${row}`),
    outcome: { kind: 'classes', classes, labels: Int32Array.from(rows, (row) => row.true) },
  }
  const predictionsOf = (model) =>
    rows.map((row) => classes.map((k) => row[`${model}_p${k}`] ?? 1 - row[`${model}_p1`]))
  const score = (model) =>
    scorePredictions(
      samples,
      predictionsOf(model),
      { horizonsDays: [], resamples: 20 },
      new Random(1),
    )
  return { samples, predictionsOf, score }
}

describe.skipIf(noReferenceData)("scores of scikit-learn's leave-one-out predictions", () => {
  it.each(['lda', 'knn', 'logistic'])('AUC and accuracy of %s', (model) => {
    const { auc, correct, n } = statsJson('classifiers.json').results.breast_cancer[model]
    const { discrimination, accuracy } = reference('breast_cancer', ['0', '1']).score(model)
    expect([discrimination.value, accuracy.value]).toEqual([auc, correct / n].map(near))
  })

  it('three classes, as sklearn.metrics scores them', () => {
    const scores = reference('wine', ['0', '1', '2']).score('gnb')
    const each = (measure) => scores.classes.map((own) => own[measure].value)
    expect([
      scores.discrimination.value,
      scores.balancedAccuracy.value,
      scores.brier.value,
    ]).toEqual([0.9985978752881307, 0.9793108936102491, 0.03765842493581779].map(near))
    expect(scores.confusion).toEqual([
      [57, 2, 0],
      [0, 69, 2],
      [0, 0, 48],
    ])
    expect(each('precision')).toEqual([1, 0.971830985915493, 0.96].map(near))
    expect(each('f')).toEqual([0.9827586206896551, 0.971830985915493, 0.9795918367346939].map(near))
    expect(each('specificity')).toEqual([1, 105 / 107, 128 / 130].map(near))
  })

  it("the calibration slope of R's glm", () => {
    const { classes } = reference('breast_cancer', ['0', '1']).score('logistic')
    expect(classes[1].calibration.slope).toBeCloseTo(1.117321090685, 8)
  })

  it("comes close to DeLong's test of pROC 1.19 where the models were fitted elsewhere", () => {
    const { samples, predictionsOf } = reference('breast_cancer', ['0', '1'])
    const resampling = new Resampling(samples, 1000, new Random(1))
    const ranked = (model) =>
      rankingOf(
        [{ samples: samples.patients.map((_, i) => i), predictions: predictionsOf(model) }],
        resampling,
      )
    // The floor under each AUC's interval makes this test a little more cautious, near an AUC of 1.
    const excess = compare(ranked('lda'), ranked('knn')).p - 0.372785757103
    expect(excess).toBeGreaterThan(0)
    expect(excess).toBeLessThan(0.1)
  })
})
