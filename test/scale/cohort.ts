// Takes a synthetic cohort of tiny scans, and a tenth of it, through `gyrus run` with one worker.
// Prints the time and the peak memory of each, and fails if a limit is missed. Linux only; build first.
//   npx tsx test/scale/cohort.ts [PATIENTS] [--size X,Y,Z] [--wide] [--keep]
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { csvOf, scanStudy, syntheticScans } from '../support/synthetic-scans'
import { runProbed } from './run-probed'

const mostTimeRatio = 11
/** The share by which peaks may differ, beside one copy of the table of features. */
const allowance = 0.1

/** Each stage, by the job that begins it. */
const stages = {
  'studies.read': 'import',
  'studies.plan': 'plan',
  'preprocessing.moveMask': 'prepare',
  'studies.measure': 'measure',
  'studies.tabulate': 'tabulate',
  'analysis.plan': 'analyse',
  'analysis.conclude': 'score',
  'reports.gather': 'report',
}

const { values: options, positionals } = parseArgs({
  options: { size: { type: 'string' }, wide: { type: 'boolean' }, keep: { type: 'boolean' } },
  allowPositionals: true,
})
const patients = Number(positionals[0] ?? 2000)
const folder = mkdtempSync(join(tmpdir(), 'gyrus-'))
const rows = await syntheticScans(folder, patients, options.size?.split(',').map(Number))
const studyPath = join(folder, 'study.yaml')
const { features: _features, analysis: _analysis, ...study } = scanStudy
const moreRegions = [
  { name: 'whole', use: 'labels', labels: ['necrosis', 'oedema', 'enhancing'] },
  { name: 'outer', use: 'labels', labels: ['oedema', 'enhancing'] },
]
const regions = [...study.regions, ...(options.wide ? moreRegions : [])]
writeFileSync(studyPath, JSON.stringify({ ...study, regions }))

function run(count: number) {
  const [manifest, workspace, out, log] = ['manifest.csv', 'workspace', 'out', 'log'].map((name) =>
    join(folder, `${count}-${name}`),
  )
  const chosen = rows.slice(0, count).map(({ survival_days: _days, event: _, ...row }) => row)
  writeFileSync(manifest, csvOf(chosen))
  const paths = ['--manifest', manifest, '--workspace', workspace, '--out', out]
  const { entries, ...totals } = runProbed(['run', studyPath, ...paths], log)
  const byStage = {}
  let stage = ''
  for (const { job, main, worker } of entries) {
    // The export plans a second time, which does not begin that stage again.
    if (job in stages && !(stages[job] in byStage)) stage = stages[job]
    byStage[stage] = { main, worker: worker ?? byStage[stage].worker }
  }
  return {
    ...totals,
    count,
    byStage,
    features: JSON.parse(readFileSync(join(out, 'results.json'), 'utf8')).cohort.features,
    reportKb: statSync(join(out, 'report.html')).size / 1024,
  }
}

const runs = [run(Math.round(patients / 10)), run(patients)]
const [small, large] = runs
const printRow = (...cells) => console.log(`| ${cells.flat().join(' | ')} |`)
const bothOf = (figure) => runs.map((own) => figure(own).toFixed(0))

console.log(`${large.features} features. Peak resident MB by the end of each stage:\n`)
const heads = (name) => runs.map(({ count }) => `${name}, ${count}`)
printRow('stage', heads('main'), heads('worker'))
printRow(Array(5).fill('-'))
for (const stage of Object.values(stages)) {
  const peaks = (name) => bothOf(({ byStage }) => byStage[stage][name].peakMb)
  printRow(stage, peaks('main'), peaks('worker'))
}

const tableMb = (8 * large.count * large.features) / 2 ** 20
const measuringMb = ({ byStage }) => byStage.measure.worker.peakMb
const limited = [
  ['CPU seconds', (own) => own.seconds, mostTimeRatio * small.seconds],
  ['main process, MB', (own) => own.peakMb.main, (1 + allowance) * small.peakMb.main],
  ['worker until features are measured, MB', measuringMb, (1 + allowance) * measuringMb(small)],
  ['worker, MB', (own) => own.peakMb.worker, (1 + allowance) * small.peakMb.worker + tableMb],
] as const
console.log()
printRow('', `${small.count} patients`, `${large.count} patients`, 'limit')
printRow(Array(4).fill('-'))
for (const [name, figure, limit] of limited) {
  const met = figure(large) <= limit
  printRow(name, bothOf(figure), `${limit.toFixed(0)}, ${met ? 'met' : 'MISSED'}`)
  if (!met) process.exitCode = 1
}
printRow(
  'report.html, kB',
  bothOf((own) => own.reportKb),
  '',
)

if (options.keep) console.log(`\nThe runs are in ${folder}.`)
else rmSync(folder, { recursive: true })
