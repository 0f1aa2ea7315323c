// Times the built `gyrus train` by the wall clock.
// npm run build && npx tsx test/bench/shapes/training.ts
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { syntheticDataset } from '../../support/learning'
import { noReferenceData, referencePath } from '../../support/reference-data'
import { printHeader, printRow, seconds } from '../markdown'

const cli = join(import.meta.dirname, '../../../out/main/cli.js')
const folder = mkdtempSync(join(tmpdir(), 'gyrus-bench-'))
const sizeOf = (rows, features) => `${rows.toLocaleString('en')} × ${features.toLocaleString('en')}`

function writeTable(classCount, rows, features) {
  const { columns, outcome } = syntheticDataset(classCount, { rows, features, effect: 0.7 })
  const outcomes =
    outcome.kind === 'classes'
      ? [{ name: 'class', values: outcome.labels }]
      : [
          { name: 'days', values: outcome.days.map(Math.ceil) },
          { name: 'event', values: outcome.events },
        ]
  const all = [...outcomes, ...columns.filter(({ levels }) => !levels)]
  const lines = Array.from({ length: rows }, (_, row) =>
    all.map(({ values }) => values[row]).join(),
  )
  const path = join(folder, 'table.csv')
  writeFileSync(path, [all.map(({ name }) => name).join(), ...lines].join('\n'))
  return path
}

function train(...args: string[]) {
  const start = performance.now()
  execFileSync(process.execPath, [cli, 'train', ...args, '--out', join(folder, 'out')], {
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    stdio: 'pipe',
  })
  return seconds((performance.now() - start) / 1000)
}

try {
  printHeader('`gyrus train`', 'two classes', 'survival')
  for (const [rows, features] of [
    [80, 100],
    [200, 20_000],
    [5000, 100],
  ])
    printRow(
      `synthetic, ${sizeOf(rows, features)}`,
      train(writeTable(2, rows, features), '--covariates', 'age', '--target', 'class'),
      train(
        writeTable(0, rows, features),
        '--covariates',
        'age',
        '--time',
        'days',
        '--event',
        'event',
      ),
    )
  if (!noReferenceData) {
    const path = (name) => referencePath('tables/ucsf_pdgm', name)
    const table = [
      path('radiomic_features_T1gad_bias.csv'),
      '--id',
      'ID',
      '--covariates',
      'Age at MRI',
      '--join',
      path('UCSF-PDGM-metadata_v2.csv'),
    ]
    printRow(
      'UCSF-PDGM, 501 × 100',
      train(...table, '--target', 'IDH', '--negative', 'wildtype', '--positive', '*'),
      train(...table, '--time', 'OS', '--event', '1-dead 0-alive'),
    )
  }
} finally {
  rmSync(folder, { recursive: true })
}
