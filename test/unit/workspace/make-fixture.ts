// Writes a workspace of synthetic scans, with an edit, a run and a model, for a new version of the store:
//   npx tsx test/unit/workspace/make-fixture.ts test/unit/workspace/version-N.zip
// The file of a released version is never made again: every later release must open it as it is.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative, sep } from 'node:path'
import { zipSync } from 'fflate'
import { startServices } from '../../../main/services'
import { filesAt } from '../../../main/services/workspace/files'
import { inlineWorker } from '../../support/services'
import { csvOf, scanStudy, syntheticScans } from '../../support/synthetic-scans'
import { journey } from '../faults/journey'

const folder = mkdtempSync(join(tmpdir(), 'gyrus-'))
const [path, manifestPath] = [join(folder, 'workspace'), join(folder, 'manifest.csv')]
const rows = (await syntheticScans(folder, 8)).map(({ t2: _t2, ...row }) => row)
writeFileSync(manifestPath, csvOf(rows))

const { invoke, close } = startServices({ spawnWorker: inlineWorker })
await invoke('workspace.create', { path })
const id = await journey(invoke, manifestPath, scanStudy)
await invoke('models.import', { path: join(path, 'runs', String(id), 'model.gyrus') })
await close()

const files = (await filesAt(path)).map((file) => [
  relative(path, file.path).replaceAll(sep, '/'),
  readFileSync(file.path),
])
writeFileSync(process.argv[2], zipSync(Object.fromEntries(files), { level: 9 }))
rmSync(folder, { recursive: true })
