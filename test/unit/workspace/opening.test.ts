import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { migrations } from '../../../main/store/migrations'
import { openWorkspace } from '../../../main/store/open'
import { readSetting, saveSetting } from '../../../main/store/queries/settings'
import { smallWorkspace } from '../../support/cohort'
import { scratchFolder } from '../../support/scratch'

// Permissions do not bind root, so the answer to "may I write?" is what the test controls.
const disk = vi.hoisted(() => ({ readOnly: false }))
vi.mock('node:fs/promises', async (original) => {
  const fs = await original()
  return {
    ...fs,
    // As under a Windows access list, asking says yes and only trying fails.
    mkdtemp: (...args) => (disk.readOnly ? Promise.reject({ code: 'EPERM' }) : fs.mkdtemp(...args)),
  }
})

async function opened(path, options?) {
  const workspace = await openWorkspace(path, options)
  onTestFinished(workspace.close)
  return workspace
}

test('every table is strict, and foreign keys hold', async () => {
  const { execute, db } = await opened(scratchFolder())
  expect(
    await execute(
      "select name from pragma_table_list where not strict and name not like 'sqlite%'",
    ),
  ).toEqual([])
  await expect(
    db.insertInto('patients').values({ cohortId: 9, code: 'a' }).execute(),
  ).rejects.toThrow('FOREIGN KEY')
})

test('a migration is preceded by a backup, is all or nothing, and shuts out an older Gyrus', async () => {
  const path = scratchFolder()
  await (await openWorkspace(path)).close()
  const added = 'create table later (a text) strict'
  await expect(
    openWorkspace(path, { steps: [...migrations, [added, 'nonsense']] }),
  ).rejects.toThrow('syntax')
  await (await openWorkspace(path, { steps: [...migrations, [added]] })).close()
  await expect(openWorkspace(path)).rejects.toThrow('saved by a newer Gyrus')
  renameSync(
    join(path, 'backups', `version-${migrations.length}.sqlite`),
    join(path, 'workspace.sqlite'),
  )
  expect(
    await (await opened(path)).execute("select name from sqlite_schema where name = 'later'"),
  ).toEqual([])
})

test('a damaged database is named as such', async () => {
  const path = scratchFolder()
  writeFileSync(join(path, 'workspace.sqlite'), 'not a database'.repeat(100))
  await expect(openWorkspace(path)).rejects.toThrow('is damaged. Restore')
})

test('a killed process leaves no lock, and loses only what it had not committed', async () => {
  const path = scratchFolder()
  const script = `
    const { openWorkspace } = await import(${JSON.stringify(new URL('../../../main/store/open.ts', import.meta.url).href)})
    const { execute } = await openWorkspace(process.argv[1])
    await execute("insert into settings values ('committed', '1')")
    await execute('begin')
    await execute("insert into settings values ('pending', '2')")
    console.log('holding')
    process.stdin.resume()`
  const child = spawn(
    process.execPath,
    ['--import', 'tsx', '--input-type=module', '-e', script, path],
    { stdio: ['pipe', 'pipe', 'inherit'] },
  )
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child.stdout, 'data')
  await expect(openWorkspace(path)).rejects.toThrow('is open in another Gyrus')
  child.kill('SIGKILL')
  await once(child, 'exit')
  const { db } = await opened(path)
  expect([await readSetting(db, 'committed'), await readSetting(db, 'pending')]).toEqual([
    1,
    undefined,
  ])
}, 60_000)

test('a full disk is explained, and the transaction is undone', async () => {
  const { db, execute, transaction } = await opened(scratchFolder())
  await execute('pragma max_page_count = 1')
  const filling = transaction(async (db) => {
    await saveSetting(db, 'small', 1)
    await saveSetting(db, 'large', 'x'.repeat(1e6))
  })
  await expect(filling).rejects.toThrow('is full. Earlier work is safe')
  expect(await readSetting(db, 'small')).toBeUndefined()
})

test('a workspace can be moved, and read where it cannot be written', async () => {
  const { invoke, path, clinical, manifestPath, idOf } = await smallWorkspace()
  await invoke('workspace.close', {})
  renameSync(path, `${path}-moved`)
  const bytes = () => readFileSync(join(`${path}-moved`, 'workspace.sqlite'))
  const before = bytes()
  disk.readOnly = true
  onTestFinished(() => void (disk.readOnly = false))
  expect(await invoke('workspace.open', { path: `${path}-moved` })).toMatchObject({
    readOnly: true,
  })
  expect((await clinical()).P2.age).toBe(48)
  expect(await invoke('workspace.check', {})).toEqual({ volumes: 4, problems: [] })
  await expect(invoke('tables.import', { path: manifestPath })).rejects.toThrow('is read-only')
  await expect(
    invoke('cohorts.setValue', { patientId: await idOf('P2'), variable: 'age', value: 1 }),
  ).rejects.toThrow('is read-only')
  await invoke('workspace.close', {})
  expect(bytes().equals(before)).toBe(true)
})
