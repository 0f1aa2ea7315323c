import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'

test('the demo segments, models and validates, and calls all of it synthetic', async () => {
  const { invoke, tasks } = testServices(1)
  const outPath = scratchFolder()
  const settings = { path: join(outPath, 'workspace'), outPath, patients: 12 }
  const { reportPath, validationPath } = await invoke('demo.run', settings)
  const [{ notes, failures }] = tasks.list()
  expect(failures).toEqual([])
  expect(notes).toHaveLength(5)
  expect(notes[0]).toMatch(/7 at site-a .* 5 at site-b/)
  expect(Number(/whole tumour ([\d.]{4})/.exec(notes[1])[1])).toBeGreaterThan(0.8)

  const rows = [
    ...(await invoke('viewing.review', { cohort: 'site-a' })),
    ...(await invoke('viewing.review', { cohort: 'site-b' })),
  ]
  const automatic = rows.filter(({ maskStatus }) => maskStatus === 'automatic')
  expect(notes[1]).toContain(`the ${automatic.length} exams`)
  expect(rows.filter(({ verdict, maskStatus }) => verdict || !maskStatus)).toEqual([])

  expect(await invoke('workspace.holdsSynthetic', {})).toBe(true)
  for (const path of [reportPath, validationPath]) {
    const html = readFileSync(path, 'utf8')
    const figures = html.match(/<figure.*?<\/figure>/gs)
    expect(figures.filter((figure) => !figure.includes('>Synthetic data<'))).toEqual([])
    expect(html).toMatch(/synthetic[^<]*nothing about real patients/)
  }
  const modelPath = join(outPath, 'model.gyrus')
  expect(await invoke('models.inspect', { modelPath })).toMatchObject({ synthetic: true })

  const kept = await invoke('models.lastValidation', { id: 1 })
  expect(kept).toMatchObject({ cohortName: 'site-b', validation: { cohort: { patients: 5 } } })
  await invoke('workspace.reclaim', {})
  expect(readFileSync(kept.reportPath, 'utf8')).toBe(readFileSync(validationPath, 'utf8'))
  await invoke('models.delete', { id: 1 })
  expect(existsSync(kept.reportPath)).toBe(false)

  await expect(invoke('demo.run', { ...settings, seed: 2 })).rejects.toThrow(
    'another size, effect or seed',
  )
})
