import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { toFault } from '../../../main/contract/errors'
import { cliPath } from '../../support/cli'
import { smallStudy, undisturbed, watchedServices } from '../../support/small-study'
import { scanStudy } from '../../support/synthetic-scans'

/** The disk fills up part of the way through a volume, once so many more have been written. */
const disk = vi.hoisted(() => ({ volumesLeft: Infinity }))
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>()
  const writeFile = async (path, contents, options) => {
    if (!path.includes('.nrrd') || disk.volumesLeft-- > 0)
      return real.writeFile(path, contents, options)
    await real.writeFile(path, 'NRRD')
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' })
  }
  return { ...real, writeFile }
})

async function imported(patients = 8, intercept?) {
  const made = await smallStudy(patients)
  const services = await watchedServices(made.path, intercept)
  const importAll = () => services.invoke('cohorts.importManifest', { path: made.manifestPath })
  await importAll()
  const volumes = () =>
    readdirSync(join(made.path, 'volumes')).map((name) => join(made.path, 'volumes', name))
  return { ...made, ...services, importAll, volumes }
}

/** A study that stores a volume for each scan. */
const zScored = {
  ...scanStudy,
  preprocessing: { ...scanStudy.preprocessing, standardisation: 'zscore' },
}

const otherFeatures = {
  ...scanStudy,
  features: { families: [{ use: 'statistics', features: ['max', 'skew'] }] },
}

test('a disk that fills in an import ends it early, and leaves nothing half done', async () => {
  const { path, manifestPath } = await smallStudy(16)
  const { invoke, run, count } = await watchedServices(path)
  onTestFinished(() => void (disk.volumesLeft = Infinity))
  disk.volumesLeft = 7
  const importAll = () => invoke('cohorts.importManifest', { path: manifestPath })
  await expect(importAll()).rejects.toThrow('the disk is full. Free some space')
  expect(count('imaging.storeScan')).toBeLessThan(16)
  expect(readdirSync(join(path, 'volumes'))).toEqual([])
  disk.volumesLeft = Infinity
  await importAll()
  expect(await run()).toEqual(await undisturbed(manifestPath))
})

test.each([3, 21])('a disk that fills after %i volumes of a run gives no results', async (left) => {
  const { invoke, run, failures, volumes, manifestPath } = await imported()
  onTestFinished(() => void (disk.volumesLeft = Infinity))
  disk.volumesLeft = left
  await expect(run(zScored)).rejects.toThrow(/finished work is kept/i)
  expect(failures()[0].message).toContain('the disk is full')
  expect(await invoke('runs.list', {})).toMatchObject([{ state: 'failed', headline: null }])
  expect(volumes().filter((path) => !path.endsWith('.nrrd'))).toEqual([])
  disk.volumesLeft = Infinity
  expect(await run(zScored)).toEqual(await undisturbed(manifestPath, zScored))
})

test('an import that loses a worker fails, so that no run goes on without that exam', async () => {
  const { path, manifestPath } = await smallStudy()
  let stored = 0
  const dying = ({ name }, { onExit }) =>
    name === 'imaging.storeScan' && ++stored === 5 && Boolean(setImmediate(onExit, 'SIGKILL'))
  const { invoke } = await watchedServices(path, dying)
  const importAll = () => invoke('cohorts.importManifest', { path: manifestPath })
  await expect(importAll()).rejects.toThrow('stopped 1 of the exams. The others are imported')
  expect((await importAll()).changes).toMatchObject({ patients: 1 })
})

test('a moved source is named by the next import, and changes no run', async () => {
  const { folder, run, importAll, manifestPath } = await imported()
  const expected = await undisturbed(manifestPath)
  renameSync(join(folder, '3_flair.nii'), join(folder, 'elsewhere.nii'))
  expect(await run()).toEqual(expected)
  expect((await importAll()).failures).toEqual([
    { subject: 'CANARY-3', message: expect.stringMatching(/3_flair\.nii.*no such file/) },
  ])
  expect(await run()).toEqual(expected)
})

const damages = {
  'a wrong bit': (bytes: Buffer) => bytes.map((byte, i) => byte ^ Number(i === bytes.length - 20)),
  'a lost end': (bytes: Buffer) => bytes.subarray(0, -30),
  'no bytes': () => Buffer.alloc(0),
  'a wrong digit in its header': (bytes: Buffer) =>
    Buffer.from(bytes.toString('latin1').replace('origin: (0', 'origin: (1'), 'latin1'),
}

test.each(Object.entries(damages))(
  'a cached volume with %s stops a run, and the next makes it again',
  async (_, damage) => {
    let victim = ''
    const { run, failures, count, manifestPath } = await imported(8, ({ name, input }) => {
      if (name === 'studies.measure' && input.exam.subject === 'CANARY-2')
        victim = input.paths[input.prepared.scans[0].key]
      return false
    })
    const other = { ...zScored, features: otherFeatures.features }
    await run(zScored)
    const whole = readFileSync(victim)
    writeFileSync(victim, damage(whole))
    await expect(run(other)).rejects.toThrow('stopped 1 of the exams')
    expect(failures()).toEqual([
      { subject: 'CANARY-2', message: expect.stringContaining(`${victim} was damaged`) },
    ])
    expect(await run(other)).toEqual(await undisturbed(manifestPath, other))
    expect(readFileSync(victim)).toEqual(whole)
    expect(count('preprocessing.moveScan')).toBe(17)
  },
)

test('a stored volume that is damaged or gone stops a run until it is imported again', async () => {
  const { invoke, run, failures, importAll, volumes, manifestPath } = await imported()
  const { exam } = await invoke('viewing.exam', { patient: 'CANARY-1' })
  const path = volumes().find((path) => path.includes(exam.scans[0].key))!
  writeFileSync(path, damages['a lost end'](readFileSync(path)))
  await expect(run()).rejects.toThrow('stopped 1 of the exams')
  expect(failures()[0].message).toContain(`The stored volume ${path} is damaged`)
  expect(volumes()).toContain(path)
  rmSync(path)
  await expect(run()).rejects.toThrow('stopped 1 of the exams')
  expect(failures()[0].message).toContain(`${path} is missing`)
  await importAll()
  expect(await run()).toEqual(await undisturbed(manifestPath))
})

test('a cancelled run is listed as such, and resumes from the exams it finished', async () => {
  let started = 0
  const made = await imported(8, ({ name }) => {
    if (name !== 'studies.measure' || ++started !== 6) return false
    setImmediate(() => made.tasks.cancelAll())
    return true
  })
  await expect(made.run()).rejects.toThrow('Cancelled')
  expect(await made.invoke('runs.list', {})).toMatchObject([{ state: 'cancelled' }])
  const before = started
  expect(await made.run()).toEqual(await undisturbed(made.manifestPath))
  expect(started - before).toBeLessThanOrEqual(5)
})

test('a worker that runs out of memory fails the run, and the next redoes one exam', async () => {
  const { folder, path, manifestPath, studyPath } = await smallStudy()
  const greedyPath = join(folder, 'greedy.mjs')
  writeFileSync(
    greedyPath,
    `const { emit } = process
    process.emit = function (event, job, ...rest) {
      if (job?.name === 'studies.measure' && job.input.exam.subject === 'CANARY-5')
        for (const held = []; ; ) held.push(Array(1e6).fill(0.5))
      return emit.call(this, event, job, ...rest)
    }`,
  )
  const limits = ['--max-old-space-size=96', '--import', pathToFileURL(greedyPath).href]
  const out = join(folder, 'out')
  const options = ['--manifest', manifestPath, '--workspace', path, '--out', out, '--jobs', '1']
  const { status, stderr } = spawnSync(
    process.execPath,
    [...limits, cliPath, 'run', studyPath, ...options],
    { encoding: 'utf8', cwd: folder },
  )
  expect(stderr).toMatch(/CANARY-5: A worker process stopped .* lack of memory/)
  expect(stderr).toContain('gyrus: A fault of the machine stopped 1 of the exams')
  expect(status).toBe(1)
  const { run, count } = await watchedServices(path)
  expect(await run()).toEqual(await undisturbed(manifestPath))
  expect(count('studies.measure')).toBe(1)
})

test('an array that cannot be allocated is put down to a lack of memory', async () => {
  const fault = await Promise.resolve()
    .then(() => new ArrayBuffer(2 ** 52))
    .catch(toFault)
  expect(fault).toMatchObject({ kind: 'machine', message: expect.stringContaining('not enough') })
})

test('a run made again recalls its pictures, and deleting a patient forgets them', async () => {
  const { invoke, run, count, path } = await imported()
  const platesOf = (id) =>
    JSON.parse(readFileSync(join(path, 'runs', String(id), 'report.json'), 'utf8')).run.plates
  await run()
  const drawn = count('reports.draw')
  await run()
  expect(count('reports.draw')).toBe(drawn)
  expect(platesOf(2)).toEqual(platesOf(1))
  const { patient, png } = platesOf(1)[0].rows[0].tiles[0]
  const { id } = (await invoke('runs.get', { id: 1 })).patients.find(({ name }) => name === patient)
  const isStored = () =>
    ['', '-wal'].some((end) =>
      readFileSync(join(path, `workspace.sqlite${end}`)).includes(png.slice(80, 120)),
    )
  expect(isStored()).toBe(true)
  await invoke('workspace.deletePatients', { patientIds: [id] })
  expect(isStored()).toBe(false)
})
