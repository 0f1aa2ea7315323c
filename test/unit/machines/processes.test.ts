import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { childWorkers } from '../../../main/cli/child-workers'
import { withScratchFolder } from '../../../main/formats/scratch-folder'
import { readStudy } from '../../../main/formats/study-file'
import { cliPath } from '../../support/cli'
import { smallWorkspace } from '../../support/cohort'
import { scratchFolder } from '../../support/scratch'
import { smallStudy, watchedServices } from '../../support/small-study'

vi.mock('../../../main/cli/v8-flags', () => ({
  workerFlags: ['--a-flag-that-v8-has-dropped'],
}))

const root = join(import.meta.dirname, '../../..')

test('a worker starts although Node does not know one of its flags', async () => {
  const spawnWorker = childWorkers()
  for (let started = 0; started < 2; started++) {
    const reply = await new Promise((onMessage, onExit) => {
      const worker = spawnWorker({ onMessage, onExit })
      onTestFinished(() => void worker.kill())
      worker.send({ name: 'analysis.defaults', input: null })
    })
    expect(reply).toMatchObject({ reply: { ok: true } })
  }
})

describe.skipIf(process.platform === 'win32')('a scratch folder', () => {
  test('is removed when a closed terminal ends its whole process group', async () => {
    const parent = scratchFolder()
    const script = `
      const { withScratchFolder } = await import(${JSON.stringify(join(root, 'main/formats/scratch-folder.ts'))})
      await withScratchFolder(async (path) => {
        fs.writeFileSync(path + '/scan.nrrd', 'voxels')
        console.log('working')
        await new Promise(() => process.stdin.resume())
      }, process.argv[1])`
    const args = ['--import', 'tsx', '--input-type=module', '-e', script, join(parent, 'work')]
    const child = spawn(process.execPath, args, { detached: true })
    await once(child.stdout, 'data')
    expect(readdirSync(parent)).toHaveLength(1)
    process.kill(-child.pid, 'SIGHUP')
    await expect.poll(() => readdirSync(parent), { timeout: 20_000 }).toEqual([])
  }, 60_000)

  test("that a power cut left is removed by the next backup, and a living process's is not", async () => {
    const { invoke } = await smallWorkspace()
    const parent = scratchFolder()
    await withScratchFolder(
      async (living) => {
        const dead = living.replace(`.${process.pid}@`, `.${spawnSync('true').pid}@`)
        mkdirSync(dead)
        await invoke('workspace.backup', { path: join(parent, 'tuesday') })
        expect([living, dead].map(existsSync)).toEqual([true, false])
      },
      join(parent, 'monday'),
    )
    expect(readdirSync(parent)).toEqual(['tuesday'])
  })
})

test('a study file of 90,000 keys is refused in moments, and a repeated key still is', async () => {
  const path = join(scratchFolder(), 'study.yaml')
  writeFileSync(path, Array.from({ length: 90_000 }, (_, n) => `k${n}: 1\n`).join(''))
  const before = process.cpuUsage()
  await expect(readStudy(path)).rejects.toThrow(/over 20,000 keys/)
  expect(process.cpuUsage(before).user / 1e6).toBeLessThan(10)
  writeFileSync(path, 'seed: 1\nseed: 2')
  await expect(readStudy(path)).rejects.toThrow(/seed is given twice/)
}, 60_000)

describe.skipIf(process.platform === 'win32')("sqlite3's binary", () => {
  /** A stand-in package, whose binary is text that says what it needs. */
  function installed(needs) {
    const folder = scratchFolder()
    const sqlite = join(folder, 'node_modules/sqlite3')
    mkdirSync(join(sqlite, 'build/Release'), { recursive: true })
    writeFileSync(join(sqlite, 'package.json'), '{}')
    writeFileSync(join(sqlite, 'index.js'), "require('./build/Release/node_sqlite3.node')")
    writeFileSync(join(sqlite, 'build/Release/node_sqlite3.node'), `\0GLIBC_2.2.5\0${needs}\0`)
    return folder
  }

  test.each([
    ['GLIBC_2.28', 0],
    ['GLIBC_2.38', 1],
    ['GLIBCXX_3.4.29', 1],
  ])('that needs %s makes the check before packing exit with %i', (needs, status) => {
    const args = [
      join(root, 'resources/packaging/check-linux-binaries.js'),
      join(installed(needs), 'node_modules'),
    ]
    const checked = spawnSync(process.execPath, args, { encoding: 'utf8' })
    expect([checked.status, checked.stderr.includes(needs)]).toEqual([status, status === 1])
  })

  test.each([
    ['is compiled', ': > index.js', 0],
    ['fails the install where there is no compiler', 'exit 1', 1],
  ])('that installs and does not load %s', (_, compiler, status) => {
    const folder = installed('GLIBC_2.38')
    cpSync(join(root, 'resources/packaging/mend-sqlite.js'), join(folder, 'mend.mjs'))
    writeFileSync(join(folder, 'node-gyp'), `#!/bin/sh\n${compiler}`, { mode: 0o755 })
    const env = { PATH: folder + delimiter + process.env.PATH }
    const mended = spawnSync(process.execPath, [join(folder, 'mend.mjs')], {
      env,
      encoding: 'utf8',
    })
    expect([mended.status, mended.stderr]).toEqual([status, expect.stringContaining('Compiling')])
  })
})

test.skipIf(process.platform === 'win32')(
  'a killed predict leaves no scan in the temporary folder',
  async () => {
    const { manifestPath, path } = await smallStudy()
    const { invoke, run } = await watchedServices(path)
    await invoke('cohorts.importManifest', { path: manifestPath })
    await run()
    const TMPDIR = scratchFolder()
    const args = [
      cliPath,
      '--jobs',
      '1',
      'predict',
      join(path, 'runs', '1', 'model.gyrus'),
      manifestPath,
    ]
    const child = spawn(process.execPath, args, {
      env: { ...process.env, TMPDIR },
      stdio: 'ignore',
    })
    const left = () => readdirSync(TMPDIR, { recursive: true })
    await expect.poll(() => left().join(), { timeout: 60_000, interval: 5 }).toMatch(/\.nrrd/)
    child.kill('SIGKILL')
    expect((await once(child, 'exit'))[1]).toBe('SIGKILL')
    await expect.poll(left, { timeout: 20_000 }).toEqual([])
  },
  120_000,
)
