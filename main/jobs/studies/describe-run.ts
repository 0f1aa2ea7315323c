import { join } from 'node:path'
import type { Description } from '../../contract/description'
import { groupBy } from '../../rules/group-by'
import type { JobInput, JobOutput } from '../../contract/jobs'
import { causeOf } from '../../contract/messages'
import { runFiles } from '../../contract/run'
import type { Column } from '../../engine/learning/dataset'
import { sum } from '../../engine/statistics/descriptive'
import { reliabilityOf } from '../../engine/validation/summary/reliability'
import { writeTable } from '../../formats/table'
import { characteristicsOf, quartiles } from '../../report/facts/characteristics'
import { flowOf, plannedFlow } from '../../report/facts/flow'
import { qualityRequests } from '../../report/facts/picture-requests'
import { counted } from '../../report/figures/text'
import { anySynthetic } from '../../engine/synthetic/patient-ids'
import { planVariables, runFactsOf } from '../reports/gather'
import { readAccount, readPlan } from '../reports/stored'
import { writeFeatures } from './features-file'
import { measurementColumns, type NamedCells, responsesIn } from './measurements-table'
import { measuredTable } from './tabulate'

/** Limits for the report's tables. features.csv and measurements.csv have every column. */
const [maxFeatures, maxMeasurements] = [300, 7]

function summaryOf({ name, values, levels }: Column): Description['features'][number] {
  const known = [...values].filter(Number.isFinite)
  if (!levels) return [name, known.length, quartiles(known)]
  const counts = [...groupBy(known, (level) => level)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([level, { length }]) => `${levels[level]}: ${length}`)
  return [name, known.length, counts.join('; ') || '–']
}

const rowsOf = (columns: readonly NamedCells[]): NamedCells[1][] =>
  columns[0][1].map((_, row) => columns.map(([, cells]) => cells[row]))

const missingIn = (columns: readonly Column[]): number =>
  sum(columns.map(({ values }) => values.filter(Number.isNaN).length))

/** Writes the tables of a run with no outcome, and gathers the facts of its report. */
export async function describeRun({
  folderPath,
  id,
  values,
  valuesPath,
}: JobInput<'studies.describeRun'>): Promise<JobOutput<'studies.describeRun'>> {
  const plan = await readPlan(folderPath)
  const table = measuredTable(plan, values, valuesPath)
  await writeFeatures(join(folderPath, runFiles.features), plan, table)
  const responses = responsesIn(plan, table)
  const columns = measurementColumns(plan, table, responses)
  if (columns.length > 0) {
    const header = columns.map(([name]) => name)
    await writeTable(join(folderPath, runFiles.measurements), { header, rows: rowsOf(columns) })
  }

  const { features, rows } = table
  const firstRows = rows.filter(({ row }) => row === 0)
  const people = [...new Set(rows.map((row) => row.case.patient))]
  const shown: NamedCells[] = [
    ['Exam', firstRows.map(({ sample }) => sample)],
    ...columns.slice(2, 2 + maxMeasurements),
  ]
  const files =
    columns.length > 0 ? `${runFiles.measurements} and ${runFiles.features}` : runFiles.features
  const description: Description = {
    summary: `${counted(features.length, 'value')} were measured for ${counted(firstRows.length, 'exam')} of ${counted(people.length, 'patient')}, and are in ${files}. The study has no outcome, so no model was trained.`,
    features: features.slice(0, maxFeatures).map(summaryOf),
    featureCount: features.length,
    measurements:
      columns.length > 0 ? { header: shown.map(([name]) => name), rows: rowsOf(shown) } : null,
    responses,
    reliability: reliabilityOf(
      {
        columns: features,
        patients: rows.map((row) => row.case.patient),
        replicates: table.replicates,
      },
      table.readerReplicates,
    ),
  }
  const cohort = {
    patients: people.length,
    samples: people.map((patient) => ({ id: patient, patient })),
    classes: [],
    classPatients: [],
  }
  const facts = {
    format: 1,
    name: plan.study.name,
    question: plan.study.question,
    source: plan.cohort.name,
    synthetic: anySynthetic(people),
    target: null,
    notes: plan.notes.map(causeOf),
    flow: flowOf({ cohort, survivalCut: null }, plannedFlow(plan, 'the cohort'), people.length),
    characteristics: characteristicsOf(cohort, planVariables(plan)),
    values: {
      all: rows.length * features.length,
      missing: missingIn(features),
      missingCovariates: missingIn(table.covariates),
    },
    run: runFactsOf(plan, { id, configurations: 0 }, []),
    description,
  } as const
  return { facts, requests: qualityRequests(plan, await readAccount(folderPath)) }
}
