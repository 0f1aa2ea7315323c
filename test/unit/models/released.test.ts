import { join } from 'node:path'
import { expect, test } from 'vitest'
import { modelBench } from '../../support/models'
import { releasedHeads } from '../../support/released-heads'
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

// Release 0.1.0 trained these two on heads 0 to 11, and gave these probabilities for 12 and 13.
// The first has registration, N4, Nyul's scale, derived regions and three sequences, ADC among them.
// Head 12 has no enhancement.
test.each([
  ['version-1-heads.gyrus', [0.15403541407733373, 0.8525262524521999]],
  ['version-1-plain.gyrus', [0.030276730347799267, 0.9908930385294553]],
])('%s predicts from scans what it first did', async (name, expected) => {
  const { predict, folder } = modelBench()
  const rows = await releasedHeads(folder, [12, 13])
  const { cases } = await predict(join(import.meta.dirname, name), rows)
  expect(cases.map(({ probabilities }) => probabilities[1])).toEqual(
    expected.map((probability) => expect.closeTo(probability, 10)),
  )
})

test('a version 1 file holds no reference, so its added value elsewhere is unproven', async () => {
  const { validate, folder } = modelBench()
  const rows = (await syntheticScans(folder, 6)).map((row) => ({ ...row, sex: 'F', site: 'South' }))
  const { validation } = await validate(modelPath, rows)
  expect(validation).toMatchObject({
    addedValue: 'unproven',
    reference: null,
    baselines: { length: 1 },
  })
  expect(validation.warnings[0]).toContain('does not hold its reference model')
})

test('a version 1 file depends on the parts that it uses, and on no other', async () => {
  const { invoke } = modelBench()
  expect((await invoke('models.inspect', { modelPath })).versions).toEqual({
    'preprocessing/findBrain': 2,
    'preprocessing/keepTumour': 1,
    'preprocessing/moveMask': 1,
    'preprocessing/moveScan': 2,
    'preprocessing/standardise': 1,
    'region/labels': 1,
    'measurement/volume': 1,
    'family/statistics': 1,
    'shared/extraction': 1,
    'shared/measuring': 1,
  })
})
