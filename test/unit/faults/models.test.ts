import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { withSettings } from '../../support/messages'
import { smallStudy, watchedServices } from '../../support/small-study'
import { csvOf, scanStudy } from '../../support/synthetic-scans'

/** A model of 12 synthetic patients at two sites, and a manifest of 12 more at a third. */
async function trained() {
  const { folder, rows, path, manifestPath } = await smallStudy(24)
  const inputPath = join(folder, 'others.csv')
  const at = (site) => (row, n) => ({ ...row, site: site ?? (n < 6 ? 'North' : 'South') })
  writeFileSync(manifestPath, csvOf(rows.slice(0, 12).map(at(null))))
  writeFileSync(inputPath, csvOf(rows.slice(12).map(at('West'))))
  let victim = ''
  const services = await watchedServices(path, ({ name, input }, { onExit }) => {
    if (name !== 'studies.measure' || input.exam.subject !== victim) return false
    victim = ''
    return Boolean(setImmediate(onExit, 'SIGKILL'))
  })
  await services.invoke('cohorts.importManifest', { path: manifestPath })
  const models = [{ ...scanStudy.analysis.models[0], steps: [{ use: 'combat' }] }]
  await services.run({ ...scanStudy, site: 'site', analysis: { ...scanStudy.analysis, models } })
  const settings = { modelId: 1, inputPath, newSite: 'leave' } as const
  return { ...services, folder, settings, loseWorker: () => (victim = 'CANARY-15') }
}

const lost = [{ subject: 'CANARY-15', message: expect.stringContaining('worker process stopped') }]

test('a validation that loses a worker gives no scores, and resumes to the same ones', async () => {
  const { invoke, folder, settings, loseWorker, failures, count, tasks } = await trained()
  const resultsIn = (name) => join(folder, name, 'results.json')
  const validate = (name, cache) =>
    invoke('models.validate', { ...settings, cache, outPath: join(folder, name) })
  await validate('undisturbed', false)
  for (const cache of [false, true]) {
    loseWorker()
    await expect(validate('disturbed', cache)).rejects.toThrow('stopped 1 of the exams')
    expect(failures()).toEqual(lost)
    expect(tasks.list().at(-1).notes.map(withSettings).join().includes('[cache=true]')).toBe(!cache)
    expect(existsSync(resultsIn('disturbed'))).toBe(false)
  }
  const before = count('studies.measure')
  await validate('disturbed', true)
  expect(count('studies.measure') - before).toBe(1)
  expect(readFileSync(resultsIn('disturbed'))).toEqual(readFileSync(resultsIn('undisturbed')))
})

test('a lost worker empties one row of a prediction, or stops one that estimates a site', async () => {
  const { invoke, settings, loseWorker, failures } = await trained()
  const { rows } = (await invoke('models.predict', settings)).table
  loseWorker()
  const { table } = await invoke('models.predict', settings)
  expect(table.rows).toEqual(rows.with(3, ['CANARY-15', null, null, null]))
  expect(failures()).toEqual(lost)
  loseWorker()
  await expect(invoke('models.predict', { ...settings, newSite: 'estimate' })).rejects.toThrow(
    'stopped 1 of the exams',
  )
  expect(failures()).toEqual(lost)
})
