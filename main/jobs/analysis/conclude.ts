import { join } from 'node:path'
import { deserialize } from 'node:v8'
import type { AnalysisJobs, Finished } from '../../contract/jobs/analysis'
import { modelFileName } from '../../contract/model'
import type { Results } from '../../contract/results'
import { runFiles } from '../../contract/run'
import { order } from '../../engine/statistics/descriptive'
import type { Plan } from '../../engine/validation/plan'
import { heldOutClass } from '../../engine/validation/scoring/predicted-class'
import { summarise } from '../../engine/validation/summary/summarise'
import { type Cell, type Rows, writeTable } from '../../formats/table'
import { writeAtomically } from '../../formats/write-atomically'
import type { Job } from '../job'
import { packageModel } from '../models/package'
import { readSpool } from '../read-spool'
import { analysisOf, clearCachedAnalysis } from './held-analysis'

/** The samples in the order of the user's table, or else in the cohort's. */
function writingOrder({ data: { tableRows }, samples }: Plan): number[] {
  return [...order(samples.rows.map(([row]) => tableRows?.[row] ?? row))]
}

function predictionRows({ cohort, validations }: Results, idName: string, plan: Plan): Rows {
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
    rows: writingOrder(plan).flatMap((i): Cell[][] => {
      const { id, patient, label = 0, days, event } = samples[i]
      const scores = overall.outOfFold.scores[i]
      if (!scores) return []
      const outcome =
        kind === 'classes'
          ? [classes[label], classes[heldOutClass(overall.outOfFold, i)]]
          : [days, Number(event)]
      return [[id, ...(grouped ? [patient] : []), ...outcome, ...scores, heldOutIn[i].join(' ')]]
    }),
  }
}

export const conclude: Job<AnalysisJobs['analysis.conclude']> = async (input) => {
  const { finished, spoolPath, folderPath, idName, standsInFor, source, endpoints } = input
  const analysis = await analysisOf(input)
  clearCachedAnalysis()
  const { results: own, model } = summarise(
    analysis,
    readSpool(spoolPath, (read) =>
      finished.map((span) => deserialize(new Uint8Array(read(span))) as Finished),
    ),
  )
  const verdict = standsInFor
    ? `With tumour regions standing in for ${standsInFor}: ${own.verdict}`
    : own.verdict
  const results = { ...own, verdict }
  await writeTable(
    join(folderPath, runFiles.predictions),
    predictionRows(results, idName, analysis.whole),
  )
  await writeAtomically(join(folderPath, runFiles.results), `${JSON.stringify(results, null, 1)}\n`)
  const packaged = await packageModel(
    analysis.whole,
    { results, model },
    { source, endpoints },
    join(folderPath, modelFileName),
  )
  return { headline: results.headline, verdict, warnings: results.warnings, packaged }
}
