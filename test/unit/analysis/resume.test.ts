import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { startServices } from '../../../main/services'
import { scratchFolder } from '../../support/scratch'
import { inlineWorker, testServices, trainedResults } from '../../support/services'

it('resumes a cancelled analysis from the folds that the workspace kept', async () => {
  const folder = scratchFolder()
  const path = join(folder, 'table.csv')
  writeFileSync(
    path,
    [
      'id,class,x',
      ...Array.from({ length: 30 }, (_, i) => `P${i},${i % 2},${(i % 2) + Math.sin(i)}`),
    ].join('\n'),
  )
  const input = { path, id: 'id', target: 'class', outPath: join(folder, 'out') }

  let folds = 0
  const services = startServices({
    workerCount: 1,
    spawnWorker: (listeners) => {
      const worker = inlineWorker(listeners)
      const send = (request) => {
        if (request.input?.unit?.kind === 'fold' && ++folds === 7) services.tasks.cancelAll()
        else worker.send(request)
      }
      return { ...worker, send }
    },
  })
  onTestFinished(() => services.close())
  await services.invoke('workspace.create', { path: join(folder, 'workspace') })

  await expect(services.invoke('analysis.train', input)).rejects.toThrow(/Cancelled/)
  const resumed = await trainedResults(services, input)
  // All 25 folds, and once more the one that was cancelled.
  expect(folds).toBe(26)
  expect(resumed).toEqual(await trainedResults(testServices(), input))
})
