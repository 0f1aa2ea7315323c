import { spawnSync } from 'node:child_process'
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { writeAtomically } from '../../../main/formats/write-atomically'
import { requireWritable } from '../../../main/jobs/features/require-writable'
import { openWorkspace } from '../../../main/store/open'
import { saveDerived } from '../../../main/store/queries/derived'
import { readSetting, saveSetting } from '../../../main/store/queries/settings'
import { smallWorkspace } from '../../support/cohort'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'

/** For a file system call's name, the error code that it gives for its arguments. */
const { faults, withFaults } = vi.hoisted(() => {
  const faults = new Map()
  const failing =
    (name, call) =>
    (...args) => {
      const code = faults.get(name)?.(...args)
      if (!code) return call(...args)
      const error = Object.assign(new Error(code), { code })
      if (name.endsWith('Sync')) throw error
      return Promise.reject(error)
    }
  const withFaults = (fs, ...names) => ({
    ...fs,
    ...Object.fromEntries(names.map((name) => [name, failing(name, fs[name])])),
  })
  return { faults, withFaults }
})
vi.mock('node:fs/promises', async (original) =>
  withFaults(await original(), 'mkdir', 'rename', 'writeFile'),
)
vi.mock('node:fs', async (original) => withFaults(await original(), 'mkdtempSync'))
afterEach(() => faults.clear())

test("a file is saved in a drive's root, which Windows refuses to make", async () => {
  const root = scratchFolder()
  faults.set('mkdir', (path) => path === root && 'EPERM')
  await writeAtomically(join(root, 'report.pdf'), 'text')
  await testServices().invoke('workspace.create', { path: root })
  expect(readdirSync(root)).toEqual(expect.arrayContaining(['report.pdf', 'workspace.sqlite']))
})

test('a folder that only an access list protects is refused before the work', () => {
  const folder = scratchFolder()
  requireWritable(join(folder, 'maps'))
  expect(readdirSync(folder)).toEqual([])
  faults.set('mkdtempSync', () => 'EPERM')
  expect(() => requireWritable(join(folder, 'maps'))).toThrow(/maps cannot be written.*protected/)
})

test('a training that fails leaves the earlier results as they were', async () => {
  const [folder, outPath] = [scratchFolder(), scratchFolder()]
  const path = join(folder, 'table.csv')
  const rows = Array.from({ length: 24 }, (_, i) => `P${i},${i % 2},${(i % 2) + Math.sin(i)}`)
  writeFileSync(path, ['id,class,x', ...rows].join('\n'))
  const names = ['model.gyrus', 'predictions.csv', 'report.html', 'results.json']
  for (const name of names) writeFileSync(join(outPath, name), 'earlier')
  const { invoke } = testServices()
  for (const [call, fault, cause] of [
    ['writeFile', (to) => to.includes('model.gyrus') && 'ENOSPC', /disk is full/],
    [
      'rename',
      (from, to) => from.includes('new') && to === join(outPath, 'results.json') && 'EACCES',
      /results.json cannot be written/,
    ],
  ]) {
    faults.clear()
    faults.set(call, fault)
    await expect(
      invoke('analysis.train', { path, id: 'id', target: 'class', outPath }),
    ).rejects.toThrow(cause)
    expect(readdirSync(outPath).sort()).toEqual(names)
    for (const name of names) expect(readFileSync(join(outPath, name), 'utf8')).toBe('earlier')
  }
}, 60_000)

// Only root can mount a small disk, or become another user.
const isRoot = process.getuid?.() === 0

test.runIf(isRoot)(
  'on a full disk, a workspace is listed, backed up elsewhere, and cleared',
  async ({ skip }) => {
    const { invoke, path, folder } = await smallWorkspace()
    await invoke('workspace.close', {})
    const disk = scratchFolder()
    if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=3m', 'none', disk]).status !== 0) skip()
    onTestFinished(() => void spawnSync('umount', ['--lazy', disk]))
    const home = join(disk, 'workspace')
    cpSync(path, home, { recursive: true })
    const workspace = await openWorkspace(home)
    const cached = workspace.volumePath('c'.repeat(32))
    writeFileSync(cached, Buffer.alloc(1 << 20))
    await saveDerived(workspace, {
      key: 'd'.repeat(32),
      examId: null,
      result: 1,
      volumeKeys: ['c'.repeat(32)],
    })
    await workspace.close()
    expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(3 << 20))).toThrow(/ENOSPC/)

    await invoke('workspace.open', { path: home })
    expect((await invoke('cohorts.listing', {})).rows).toHaveLength(2)
    expect((await invoke('workspace.backup', { path: join(folder, 'backup') })).files).toBe(6)
    await expect(invoke('cohorts.rename', { name: 'other' })).rejects.toThrow(/is full/)
    expect(await invoke('workspace.reclaim', { cache: false })).toEqual({ files: 0, bytes: 0 })
    expect(await invoke('workspace.reclaim', { cache: true })).toEqual({ files: 1, bytes: 1 << 20 })
    expect(existsSync(cached)).toBe(false)
    expect(await invoke('workspace.check', {})).toEqual({ volumes: 4, problems: [] })
    await invoke('workspace.close', {})
  },
)

test.runIf(isRoot)(
  'a reader with no right to write sees what a killed process left in its log',
  async () => {
    const [live, left] = [scratchFolder(), join(scratchFolder(), 'left #1?')]
    const owner = await openWorkspace(live)
    await saveSetting(owner.db, 'logged', 7)
    mkdirSync(left)
    for (const name of ['workspace.sqlite', 'workspace.sqlite-wal'])
      cpSync(join(live, name), join(left, name))
    await owner.close()
    chmodSync(join(left, '..'), 0o755)
    const nobody = 65_534
    process.seteuid(nobody)
    try {
      const reader = await openWorkspace(left)
      expect([reader.readOnly, await readSetting(reader.db, 'logged')]).toEqual([true, 7])
      await reader.close()
    } finally {
      process.seteuid(0)
    }
  },
)
