import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { emptyWorkspace } from '../../support/cohort'
import { writeRingHead } from '../../support/ring-heads'
import { csvOf, scanStudy } from '../../support/synthetic-scans'

test('a segmenter learns from reviewed masks, and a study and its model then use it on scans with none', async () => {
  const { invoke, folder, file, importText, services } = await emptyWorkspace()
  const rows = []
  for (let n = 0; n < 9; n++) {
    const { t1ce: _, ...row } = await writeRingHead(folder, n)
    rows.push({ ...row, kind: n % 2 ? 'B' : 'A', mask: n < 7 ? row.mask : '' })
  }
  await importText(csvOf(rows.slice(0, 8)), { labels: { 1: 'NCR', 2: 'ED', 4: 'ET' } })
  const { rows: patients } = await invoke('cohorts.listing', {})
  for (const { exams } of patients.slice(2, 7))
    await invoke('viewing.judge', { examId: exams[0].id, verdict: 'mend' })

  const segmenterPath = join(folder, 'ours.gyrus-segmenter')
  const request = { name: 'ours', effort: 0.02, folds: 2, outPath: segmenterPath }
  const { summary, shipped } = await invoke('segmenters.train', request)
  expect(services.tasks.list().at(-1)!.notes).toContain('Exams left out (marked to mend): 5.')
  expect(summary).toMatchObject({ sequences: ['flair'], patientCount: 2 })
  expect(summary.validation!.map(({ region }) => region)).toEqual(['whole', 'NCR', 'ED', 'ET'])
  expect(summary.validation![0].meanDice).toBeGreaterThan(0.7)
  expect(shipped).toMatchObject([{ region: 'whole', examCount: 2 }])
  expect((await invoke('segmenters.list', {})).map(({ id }) => id)).toEqual(['glioma', summary.id])

  // It was trained on P0 and P1, and not on P2.
  const trainingCautions = async (n: number) => {
    await invoke('segmenting.cohort', { segmenter: summary.id, examIds: [patients[n].exams[0].id] })
    await invoke('masks.compareReaders', {})
    return services.tasks
      .list()
      .at(-1)!
      .notes.filter((note) => String(note).includes('trained on'))
  }
  expect(await trainingCautions(2)).toEqual([])
  expect(await trainingCautions(0)).toEqual([
    expect.stringContaining(`${summary.id} was trained on 1 of these 2 exams`),
  ])

  const study = {
    ...scanStudy,
    ...{ covariates: [], optionalSequences: [], labels: undefined, preprocessing: {} },
    regions: [{ name: 'oedema', use: 'labels', labels: ['ED'] }],
    segmenter: summary.id,
  }
  expect(await invoke('studies.check', { study })).toMatchObject({ problems: [], patients: 8 })
  const { id, exams } = await invoke('runs.start', { study })
  expect(exams).toBe(8)
  const outPath = join(folder, 'results')
  await invoke('runs.export', { id, outPath })
  expect(readFileSync(join(outPath, 'report.html'), 'utf8')).toContain(
    '1 automatic and not reviewed',
  )

  // Another site has the model and the segmenter as files, and no workspace that holds either.
  const inputPath = file('new.csv', `patient,flair\nP8,${rows[8].flair}\n`)
  const elsewhere = { modelPath: join(outPath, 'model.gyrus'), inputPath }
  await invoke('workspace.close', {})
  await expect(invoke('models.predict', elsewhere)).rejects.toThrow(`no segmenter "${summary.id}"`)
  const { cases } = await invoke('models.predict', { ...elsewhere, segmenterPath })
  expect(cases).toMatchObject([{ id: 'P8', failure: null, missing: 0 }])
})
