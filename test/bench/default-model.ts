// The default model's held-out AUC and CPU time on a folder of tables, through the built command
// line, for docs/reference/learners.md. Each table is a .csv or .csv.gz with the classes in a column "Target"
// and an "ID" column that is not used, as in radMLBench.
// npx tsx test/bench/default-model.ts FOLDER [CLI]
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { mean, sum } from '../../main/engine/statistics/descriptive'
import { printHeader, printRow } from './markdown'

const [folder, cli = 'out/main/cli.js'] = process.argv.slice(2)
const scratch = mkdtempSync(join(tmpdir(), 'gyrus-bench-'))

function train(file: string) {
  const [table, out] = [join(scratch, 'table.csv'), join(scratch, file)]
  const bytes = readFileSync(join(folder, file))
  // Some of the published ids are empty or repeated, so each row is given its number instead.
  const [header, ...rows] = String(file.endsWith('.gz') ? gunzipSync(bytes) : bytes)
    .trimEnd()
    .split('\n')
  writeFileSync(table, [`case,${header}`, ...rows.map((row, n) => `case${n},${row}`)].join('\n'))
  const options = ['--id', 'case', '--exclude', 'ID', '--target', 'Target', '--out', out]
  // Bash's `time` counts the worker processes too.
  const timed = 'TIMEFORMAT="%U %S"; { time "$@" >/dev/null 2>&1; } 2>&1'
  const command = [process.execPath, cli, 'train', table, ...options]
  const times = execFileSync('bash', ['-c', timed, 'bash', ...command], { encoding: 'utf8' })
  const results = JSON.parse(readFileSync(join(out, 'results.json'), 'utf8'))
  return {
    auc: results.headline.value,
    brier: results.validations[0].overall.scores.brier.value,
    signatureAuc: results.signature?.discrimination.value ?? NaN,
    seconds: sum(times.trim().split(' ').map(Number)),
    kilobytes: statSync(join(out, 'model.gyrus')).size / 1000,
  }
}

const print = (name: string, { auc, brier, signatureAuc, seconds, kilobytes }) =>
  printRow(
    name,
    auc.toFixed(4),
    brier.toFixed(4),
    signatureAuc.toFixed(4),
    seconds.toFixed(2),
    kilobytes.toFixed(0),
  )

printHeader('table', 'AUC', 'Brier score', "signature's AUC", 'CPU seconds', 'model file, kB')
const measured = readdirSync(folder)
  .filter((file) => /\.csv(\.gz)?$/.test(file))
  .map((file) => {
    const own = train(file)
    print(file.replace(/\.csv.*/, ''), own)
    return own
  })
const meanOf = (key: string) => mean(measured.map((own) => own[key]))
print('mean', {
  auc: meanOf('auc'),
  brier: meanOf('brier'),
  signatureAuc: meanOf('signatureAuc'),
  seconds: meanOf('seconds'),
  kilobytes: meanOf('kilobytes'),
})
rmSync(scratch, { recursive: true })
