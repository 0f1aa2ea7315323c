// How often the verdict, the p-values and the 95% intervals are wrong in synthetic cohorts, for
// docs/reference/validation-checks.md. Each cohort's findings are kept in FOLDER, so a stopped run carries on.
// npx tsx test/bench/conclusions/run.ts FOLDER [--cohorts 1000] [--learner ID] [--details] [CASE...]
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { mean } from '../../../main/engine/statistics/descriptive'
import { analyseHere } from '../../support/synthetic-cohort'
import { cpuSeconds } from '../cpu-time'
import { printHeader, printRow, verdict } from '../markdown'
import { cases } from './cases'
import { coverages, findingsOf, rejections } from './findings'
import { onNewPatients } from './new-patients'

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cohorts: { type: 'string', default: '1000' },
    learner: { type: 'string' },
    details: { type: 'boolean' },
  },
})
const [folder, ...chosen] = positionals
const cohorts = Number(options.cohorts)

function recordsOf(id: string) {
  const { cohort, settings, newPatients, ...design } = cases[id]
  const path = join(folder, `${id}-${options.learner ?? 'default'}.jsonl`)
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []
  const models = options.learner ? [{ learner: { use: options.learner } }] : []
  for (let seed = lines.length; seed < cohorts; seed++) {
    const start = cpuSeconds()
    const data = cohort(seed)
    // Validation refuses a cohort with under three events, and so says nothing false of it.
    const isRefused = data.dataset.outcome.events?.filter(Boolean).length < 3
    const results =
      !isRefused && analyseHere(data, { models, resamples: 200, ...settings }, seed).results
    lines.push(
      JSON.stringify(
        results && {
          ...findingsOf(
            results,
            design,
            newPatients && onNewPatients(data, newPatients(seed), results),
          ),
          seconds: cpuSeconds() - start,
        },
      ),
    )
    appendFileSync(path, `${lines.at(-1)}\n`)
  }
  return lines
    .slice(0, cohorts)
    .map((line) => JSON.parse(line))
    .filter(Boolean)
}

const percent = (share: number) => `${(100 * share).toFixed(1)}%`
const named = (all) => all.map(({ name, share }) => `${name} ${percent(share)}`).join(', ')

mkdirSync(folder, { recursive: true })
printHeader(
  'case',
  'cohorts',
  'adds',
  'p under 0.05, at most',
  'interval held, at least',
  'CPU s',
  'targets',
)
for (const id of chosen.length > 0 ? chosen : Object.keys(cases)) {
  const records = recordsOf(id)
  const adds = mean(records.map(({ addedValue }) => Number(addedValue === 'adds')))
  const rejected = rejections(records).sort((a, b) => b.share - a.share)
  const held = coverages(records).sort((a, b) => a.share - b.share)
  const isMet = cases[id].power
    ? adds > cases[id].power.atLeast
    : adds <= 0.03 && rejected[0].share <= 0.07 && held[0].share >= 0.93
  const shown = options.details ? Infinity : 1
  printRow(
    cases[id].title,
    String(records.length),
    percent(adds),
    named(rejected.slice(0, shown)),
    named(held.slice(0, shown)),
    mean(records.map(({ seconds }) => seconds)).toFixed(2),
    verdict('all', isMet),
  )
  if (cases[id].newPatients) {
    const byMean = coverages(records, { alwaysMean: true }).sort((a, b) => a.share - b.share)
    printRow(
      'The same, against the mean of the cohorts',
      '',
      '',
      '',
      named(byMean.slice(0, shown)),
      '',
      '',
    )
  }
}
