import { takePredictors, takeRows } from '../../../main/engine/learning/dataset'
import { Design } from '../../../main/engine/learning/elastic-net/design'
import { coxLoss } from '../../../main/engine/learning/elastic-net/losses'
import { PATH_TOLERANCE, penaltyPath } from '../../../main/engine/learning/elastic-net/path'
import { Solver } from '../../../main/engine/learning/elastic-net/solver'
import { predictPipeline } from '../../../main/engine/learning/predict'
import { pipelineSettings } from '../../../main/engine/learning/settings'
import { holdingOut } from '../../../main/engine/validation/splitting/folds'
import { fit, referenceDataset } from '../../support/learning'
import type { BenchCase } from '../case'

export const cases: BenchCase[] = [
  {
    id: 'classify',
    peers: [{ peer: 'sklearn', floor: 15, aim: 40 }],
    prepare() {
      const data = referenceDataset('bench/classify_60x1500.csv')
      const settings = pipelineSettings.parse({
        selectors: [
          { use: 't-test', correction: 'none' },
          { use: 'lasso', pathLength: 100, pathRatio: 0.001 },
        ],
        learner: { use: 'random-forest', trees: 500 },
      })
      return () =>
        data.patients.map((_, row) => {
          const { training, heldOut } = holdingOut(Int32Array.of(row), data.rowCount)
          const fitted = fit(takeRows(data, training), settings, row)
          return predictPipeline(fitted, takePredictors(data, heldOut))
        })
    },
  },
  {
    id: 'forest',
    peers: [{ peer: 'sksurv', floor: 25, aim: 50 }],
    prepare() {
      const data = referenceDataset('bench/survival_300x1000.csv')
      const learner = { use: 'survival-forest', trees: 100, minLeaf: 3 }
      const settings = pipelineSettings.parse({ learner })
      return () => fit(data, settings, 0)
    },
  },
  {
    id: 'coxnet',
    peers: [{ peer: 'sksurv', floor: 3, aim: 6 }],
    prepare() {
      const { columns, rowCount, outcome } = referenceDataset('bench/survival_300x1000.csv')
      const weights = new Float64Array(rowCount).fill(1)
      return () => {
        const solver = new Solver(new Design(columns, rowCount), coxLoss(outcome), weights, 1)
        const penalties = penaltyPath(solver, { l1Ratio: 1, pathLength: 100, pathRatio: 0.05 })
        return penalties.map((penalty) => {
          solver.solve(penalty, PATH_TOLERANCE)
          return solver.coefficients[0].slice()
        })
      }
    },
  },
]
