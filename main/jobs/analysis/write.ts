import type { AnalysisJobs } from '../../contract/jobs/analysis'
import type { Results } from '../../contract/results'
import { argMax } from '../../engine/statistics/descriptive'
import { type Cell, type Rows, writeTable } from '../../formats/table'
import { writeAtomically } from '../../formats/write-atomically'
import type { Job } from '../job'

function predictionRows({ cohort, validations }: Results, idName: string): Rows {
  const { classes, samples, kind } = cohort
  const [{ overall, heldOutIn }] = validations
  const grouped = samples.some(({ id, patient }) => id !== patient)
  const names =
    kind === 'classes'
      ? ['observed', 'prediction', ...classes.map((name) => `probability_${name}`)]
      : ['days', 'event', 'risk']
  return {
    header: [
      idName,
      ...(grouped ? [idName.toLowerCase() === 'patient' ? 'group' : 'patient'] : []),
      ...names,
      'folds',
    ],
    rows: samples.flatMap(({ id, patient, label = 0, days, event }, i): Cell[][] => {
      const scores = overall.outOfFold.scores[i]
      if (!scores) return []
      const outcome =
        kind === 'classes' ? [classes[label], classes[argMax(scores)]] : [days, Number(event)]
      return [[id, ...(grouped ? [patient] : []), ...outcome, ...scores, heldOutIn[i].join(' ')]]
    }),
  }
}

export const write: Job<AnalysisJobs['analysis.write']> = async ({
  results,
  idName,
  resultsPath,
  predictionsPath,
}) => {
  await writeTable(predictionsPath, predictionRows(results, idName))
  await writeAtomically(resultsPath, `${JSON.stringify(results, null, 1)}\n`)
}
