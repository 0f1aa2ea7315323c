// learning-peers.json holds results of scikit-learn 1.9 and scikit-survival 0.28 with the settings
// used here. Ensembles are means over seeds, on five folds by row number.
import { describe, expect, test } from 'vitest'
import { takeRows } from '../../main/engine/learning/dataset'
import { range } from '../../main/engine/learning/vectors'
import { auc } from '../../main/engine/statistics/auc'
import { argMax, mean, sum } from '../../main/engine/statistics/descriptive'
import { concordanceIndex } from '../../main/engine/survival/concordance'
import { holdingOut } from '../../main/engine/validation/splitting/folds'
import {
  classes,
  column,
  datasetOf,
  fit,
  largestGap,
  predicted,
  referenceDataset,
  referenceRows,
  survival,
} from '../support/learning'
import { noReferenceData } from '../support/reference-data'
import peers from './learning-peers.json'

function crossValidated(data, learner) {
  return range(5).map((fold) => {
    const rows = Int32Array.from(range(data.rowCount).filter((row) => row % 5 === fold))
    const heldOut = takeRows(data, rows)
    const fitted = fit(takeRows(data, holdingOut(rows, data.rowCount).training), { learner })
    return { found: predicted(fitted, heldOut), outcome: heldOut.outcome }
  })
}

const meanConcordance = (data, learner?) =>
  mean(crossValidated(data, learner).map(({ found, outcome }) => concordanceIndex(found, outcome)))

/** Including the zeros of the columns that the model dropped. */
function weightsOf(data, learner) {
  const { model, features } = fit(data, { learner })
  return model.weights.flatMap((row) =>
    data.columns.map(
      ({ name }) => row[features.findIndex((feature) => feature.name === name)] ?? 0,
    ),
  )
}

describe.skipIf(noReferenceData).each(['breast_cancer', 'wine'])(
  '%s beside scikit-learn',
  (name) => {
    const load = () => referenceDataset(`stats/${name}.csv`)

    test.each([{ use: 'random-forest', trees: 200 }, { use: 'boosting' }])(
      '$use is level',
      (learner) => {
        const rows = crossValidated(load(), learner).flatMap(
          ({ found, outcome: { classes, labels } }) =>
            Array.from(labels, (label, row) => ({
              label,
              p: found.subarray(row * classes.length, (row + 1) * classes.length),
            })),
        )
        const brier = mean(
          rows.map(({ label, p }) => sum(p.map((share, k) => (share - Number(k === label)) ** 2))),
        )
        const accuracy = mean(rows.map(({ label, p }) => Number(argMax(p) === label)))
        expect(brier).toBeLessThan(peers[name][learner.use].brier + 0.005)
        expect(accuracy).toBeGreaterThan(peers[name][learner.use].accuracy - 0.012)
      },
    )

    test('the elastic net and the linear SVM have its weights', () => {
      expect(
        largestGap(weightsOf(load(), { use: 'logistic', penalty: 0.05 }), peers[name].elasticNet),
      ).toBeLessThan(1e-6)
      const svm = { use: 'svm', calibrate: false, tolerance: 1e-9 }
      expect(largestGap(weightsOf(load(), svm), peers[name].linearSvm)).toBeLessThan(1e-4)
    })

    test('CART divides the rows alike', () => {
      for (const [criterion, key] of [
        ['gini', 'gini'],
        ['information-gain', 'entropy'],
      ]) {
        const { model } = fit(load(), {
          learner: { use: 'cart', criterion, maxDepth: 2, minLeaf: 10 },
        })
        expect(model.trees[0].size).toEqual(peers[name].cart[key])
      }
    })
  },
)

describe.skipIf(noReferenceData)('gbsg2 beside scikit-survival', () => {
  test('the survival forest is level', () => {
    const found = meanConcordance(referenceDataset('stats/gbsg2.csv'), {
      use: 'survival-forest',
      trees: 100,
    })
    expect(found).toBeGreaterThan(peers.gbsg2.forestC - 0.006)
  })

  test('elastic-net Cox has its weights', () => {
    const found = weightsOf(referenceDataset('stats/gbsg2.csv'), {
      use: 'coxnet',
      l1Ratio: 0.5,
      penalty: 0.05,
    })
    expect(largestGap(found, peers.gbsg2.coxnet)).toBeLessThan(1e-6)
  })
})

describe.skipIf(noReferenceData)('the defaults on UCSF-PDGM, with age as covariate', () => {
  function load(outcomeOf) {
    const clinical = new Map(
      referenceRows('tables/ucsf_pdgm/UCSF-PDGM-metadata_v2.csv').map((row) => [row.ID, row]),
    )
    const rows = referenceRows('tables/ucsf_pdgm/radiomic_features_T1gad_bias.csv')
      .map((row) => ({ ...row, ...clinical.get(row.ID) }))
      .filter((row) => row.OS !== '')
    const cells = (name) => rows.map((row) => row[name])
    const names = Object.keys(rows[0]).filter((name) => name.startsWith('original_'))
    const columns = [
      column('age', cells('Age at MRI'), 'covariate'),
      ...names.map((name) => column(name, cells(name))),
    ]
    return datasetOf(columns, outcomeOf(cells))
  }

  test('reach an AUC of 0.955 for IDH mutation', () => {
    const data = load((cells) =>
      classes(cells('IDH').map((status) => Number(status !== 'wildtype'))),
    )
    const scores = crossValidated(data, undefined).map(({ found, outcome }) =>
      auc(
        found.filter((_, i) => i % 2),
        outcome.labels,
      ),
    )
    expect(mean(scores)).toBeGreaterThan(0.955)
  })

  test('lose no more than 0.005 of the C-index of age alone', () => {
    const data = load((cells) => survival(cells('OS'), cells('1-dead 0-alive')))
    expect(meanConcordance(data)).toBeGreaterThan(
      meanConcordance({ ...data, columns: data.columns.slice(0, 1) }) - 0.005,
    )
  })
})
