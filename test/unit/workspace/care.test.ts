import {
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { repairWorkspace } from '../../../main/contract/api/workspace'
import { openWorkspace } from '../../../main/store/open'
import { findDerived, saveDerived } from '../../../main/store/queries/derived'
import { loadCohort } from '../../../main/store/queries/load-cohort'
import { smallWorkspace } from '../../support/cohort'

const derivedKey = 'd'.repeat(32)

/** Works on the store itself, with the services' workspace closed meanwhile. */
async function inStore({ invoke, path }, work) {
  await invoke('workspace.close', {})
  const workspace = await openWorkspace(path)
  const { patients } = await loadCohort(workspace, undefined)
  const result = await work(workspace, patients).finally(workspace.close)
  await invoke('workspace.open', { path })
  return result
}

async function deriveFromFirst(workspace, [{ exams }]) {
  copyFileSync(workspace.volumePath(exams[0].scans[0].key), workspace.volumePath(derivedKey))
  await saveDerived(workspace, {
    key: derivedKey,
    examId: exams[0].id,
    result: 1,
    volumeKeys: [derivedKey],
  })
}

test('a backup restores to the same workspace, and never writes over anything', async () => {
  const { invoke, folder, path, clinical, importText } = await smallWorkspace()
  const before = await clinical()
  const backupPath = join(folder, 'backup')
  expect(await invoke('workspace.backup', { path: backupPath })).toMatchObject({ files: 5 })
  await importText('id,age\nP2,99\n')
  await expect(invoke('workspace.backup', { path: backupPath })).rejects.toThrow(
    'not an empty folder',
  )
  await expect(invoke('workspace.backup', { path: join(path, 'inner') })).rejects.toThrow(
    'inside the workspace',
  )
  await expect(invoke('workspace.restore', { backupPath, path })).rejects.toThrow(
    'not an empty folder',
  )
  expect(await invoke('workspace.restore', { backupPath, path: join(folder, 'restored') })).toEqual(
    { volumes: 4, problems: [] },
  )
  expect(await clinical()).toEqual(before)
})

test('a check finds one wrong bit and a missing file; a repair and an import mend them', async () => {
  const made = await smallWorkspace()
  const { invoke, manifestPath } = made
  await inStore(made, async ({ volumePath }, [first, second]) => {
    const bytes = readFileSync(volumePath(first.exams[0].scans[0].key))
    bytes[bytes.length - 30] ^= 1
    writeFileSync(volumePath(first.exams[0].scans[0].key), bytes)
    rmSync(volumePath(second.exams[0].segmentations[0].key))
  })
  expect(new Set((await invoke('workspace.check', {})).problems)).toEqual(
    new Set([
      { subjects: ['P2 (baseline)'], message: expect.stringContaining('is missing') },
      {
        subjects: ['CANARY-1 (baseline)'],
        message: expect.stringContaining('is damaged'),
        remedies: [repairWorkspace],
      },
    ]),
  )
  await invoke('workspace.check', { repair: true })
  await invoke('tables.import', { path: manifestPath })
  expect((await invoke('workspace.check', {})).problems).toEqual([])
})

test('a cached result that has lost its volume is absent', async () => {
  await inStore(await smallWorkspace(), async (workspace, patients) => {
    await deriveFromFirst(workspace, patients)
    expect(await findDerived(workspace, derivedKey)).toBe(1)
    rmSync(workspace.volumePath(derivedKey))
    expect(await findDerived(workspace, derivedKey)).toBeUndefined()
  })
})

test("reclaiming removes strays, then the cache, and never a source's copy or a user's file", async () => {
  const made = await smallWorkspace()
  const { invoke, path } = made
  await inStore(made, deriveFromFirst)
  for (const name of [`${'e'.repeat(32)}.nrrd`, `${derivedKey}.nrrd.1.partial`, 'notes.txt'])
    writeFileSync(join(path, 'volumes', name), 'abc')
  expect(await invoke('workspace.reclaim', {})).toEqual({ files: 2, bytes: 6 })
  expect(await invoke('workspace.reclaim', { cache: true })).toMatchObject({ files: 1 })
  expect(readdirSync(join(path, 'volumes'))).toHaveLength(5)
})

test('nothing of a deleted patient is left in any file', async () => {
  const made = await smallWorkspace()
  const { invoke, path, idOf, clinical } = made
  const patientId = await idOf('CANARY-1')
  await invoke('cohorts.setValue', {
    patientId,
    variable: 'age',
    value: 62,
    reason: 'CANARY said so',
  })
  await invoke('cohorts.createSubset', {
    name: 'one',
    filter: [{ field: 'patient', is: '=', values: ['CANARY-1'] }],
  })
  await inStore(made, async (workspace, patients) => {
    await deriveFromFirst(workspace, patients)
    const run = {
      cohortId: 1,
      cohortName: 'main',
      study: '{}',
      studyKey: '',
      seed: 1,
      gyrusVersion: '0',
      state: 'done',
    }
    for (const [name, text] of [
      ['used', 'CANARY-1,0.5'],
      ['left out', '{"excluded":["CANARY-1"]}'],
      ['earlier', '["P2"]'],
    ]) {
      const { insertId } = await workspace.db
        .insertInto('runs')
        .values({ ...run, name })
        .executeTakeFirst()
      mkdirSync(workspace.runPath(insertId), { recursive: true })
      for (const file of ['plan.json', 'account.json', 'report.json'])
        writeFileSync(join(workspace.runPath(insertId), file), text)
    }
    await workspace.db.insertInto('runInputs').values({ runId: 1, patientId, keys: '[]' }).execute()
    await workspace.db
      .insertInto('models')
      .values({ name: 'neighbours', runId: 1, summary: '{}' })
      .execute()
    for (const folder of ['models', 'backups']) mkdirSync(join(path, folder))
    writeFileSync(workspace.modelPath(1), 'CANARY')
    await workspace.execute('vacuum into ?', [join(path, 'backups', 'version-1.sqlite')])
  })
  expect(await invoke('workspace.deletePatients', { patientIds: [patientId] })).toMatchObject({
    runs: [{ name: 'used' }, { name: 'left out' }],
    models: [{ name: 'neighbours' }],
  })
  const files = readdirSync(path, { recursive: true })
    .map((name) => join(path, name))
    .filter((file) => statSync(file).isFile())
  expect(files.filter((file) => readFileSync(file).includes('CANARY'))).toEqual([])
  expect(readdirSync(join(path, 'runs'))).toEqual(['3'])
  expect(readdirSync(join(path, 'volumes'))).toHaveLength(2)
  expect(Object.keys(await clinical())).toEqual(['P2'])
  expect((await invoke('workspace.check', {})).problems).toEqual([])
})
