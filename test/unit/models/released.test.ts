import { join } from 'node:path'
import { expect, test } from 'vitest'
import { modelBench } from '../../support/models'
import { syntheticScans } from '../../support/synthetic-scans'

// A failure here means that users' files would no longer open, or would predict otherwise.
// Mend the code, not the file. make-fixture.ts says how it was made, from synthetic scans.
const modelPath = join(import.meta.dirname, 'version-1.gyrus')

test('a version 1 file opens, and predicts from scans what it first did', async () => {
  const { invoke, predict, folder } = modelBench()
  expect(await invoke('models.inspect', { modelPath })).toMatchObject({
    classes: ['A', 'B'],
    sequences: ['flair', 't2'],
    sites: ['North', 'South'],
    members: { length: 3 },
  })
  const rows = (await syntheticScans(folder, 3)).map((row) => ({ ...row, sex: 'F', site: 'South' }))
  const { cases } = await predict(modelPath, rows)
  expect(cases.map(({ probabilities }) => probabilities[1].toFixed(6))).toMatchInlineSnapshot(`
    [
      "0.054312",
      "0.417019",
      "0.175496",
    ]
  `)
})
