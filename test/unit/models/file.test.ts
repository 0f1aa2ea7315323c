import { createHash } from 'node:crypto'
import { readFileSync, truncateSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '../../../main/contract/errors'
import { decodeModel, modelLimits } from '../../../main/formats/model'
import { refusal } from '../../support/messages'
import { modelBench, survivalTable, syntheticRows } from '../../support/models'

/** The file after an edit of its content, with the checksum made right again. */
function edited(text, change) {
  const file = JSON.parse(text)
  change(file.content)
  file.sha256 = createHash('sha256').update(JSON.stringify(file.content)).digest('hex')
  return JSON.stringify(file)
}

const opening = (text) => () => decodeModel('m.gyrus', text)

test('a damaged, newer or foreign file is refused with the cause', async () => {
  const { train, invoke, file, folder } = modelBench()
  const { text } = await train(syntheticRows())
  expect(opening(text.slice(0, -200))).toThrow(/m.gyrus is damaged: it is cut short/)
  expect(opening(text.replace('"patients":60', '"patients":61'))).toThrow(/checksum/)
  expect(opening(text.replace('"version":2', '"version":3'))).toThrow(/newer Gyrus.*version 3/)
  for (const other of ['', 'id,age\n1,2', '{"headline":1}', 'null', '['.repeat(1e6)])
    expect(opening(other)).toThrow(/not a Gyrus model/)
  const deep = `{"format":"gyrus-model","version":1,"content":${'['.repeat(1e5)}${']'.repeat(1e5)}}`
  expect(opening(deep)).toThrow(InputError)

  const learnerOf = (content) => content.fitted.model.members[0].pipeline.model
  expect(opening(edited(text, (own) => (learnerOf(own).weights[1][0] += 0.001)))).toThrow(
    /test rows/,
  )
  expect(opening(edited(text, (own) => (learnerOf(own).kind = 'script')))).toThrow(
    /needs a newer Gyrus/,
  )
  expect(opening(edited(text, (own) => own.outcome.classes.reverse()))).toThrow(/does not match/)

  const huge = file(text, '.gyrus')
  truncateSync(huge, modelLimits.bytes + 1)
  await expect(invoke('models.inspect', { modelPath: huge })).rejects.toThrow(/larger than/)
  await expect(invoke('models.inspect', { modelPath: folder })).rejects.toThrow(/not a file/)
})

test('a change of layout, line ends or byte-order mark does no harm', async () => {
  const { train, invoke, file } = modelBench()
  const { text, written } = await train(syntheticRows())
  const relaid = `\ufeff${JSON.stringify(JSON.parse(text), null, 2).replaceAll('\n', '\r\n')}`
  expect(await invoke('models.inspect', { modelPath: file(relaid, '.gyrus') })).toMatchObject(
    written,
  )
})

test('whatever is changed in a file, it opens or is refused, and never crashes', async () => {
  const { train } = modelBench()
  const steps = [{ use: 'combat' }, { use: 'pca', components: 2 }]
  const learners = ['cart', 'knn', 'naive-bayes', 'network']
  const classed = {
    models: learners.map((use) => ({ steps, learner: { use } })),
    combine: { models: 'vote' },
  }
  const timed = {
    models: [{ learner: { use: 'cox' } }, { learner: { use: 'survival-forest', trees: 2 } }],
    combine: { models: 'vote' },
  }
  const texts = [
    (await train(syntheticRows(24), classed, { site: 'site' }, true)).text,
    (await train(syntheticRows(24), timed, survivalTable)).text,
    readFileSync(new URL('version-1.gyrus', import.meta.url), 'utf8'),
  ]
  const slotsIn = (value) =>
    value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[value, key], ...slotsIn(value[key])])
      : []
  const oddity = fc.oneof(
    fc.constantFrom(undefined, null, 0, -1, 1e308, 2 ** 31, '', '__proto__', [], {}, [[]]),
    fc.jsonValue({ maxDepth: 2 }),
  )
  let refused = 0
  const property = fc.property(
    fc.constantFrom(...texts),
    fc.nat(),
    oddity,
    (text, place, value) => {
      const changed = edited(text, (content) => {
        const slots = slotsIn(content)
        const [holder, key] = slots[place % slots.length]
        if (value === undefined && Array.isArray(holder)) holder.splice(Number(key), 1)
        else holder[key] = value
      })
      try {
        decodeModel('m.gyrus', changed)
      } catch (error) {
        if (!(error instanceof InputError) || !error.message.startsWith('m.gyrus')) throw error
        refused++
      }
    },
  )
  fc.assert(property, { seed: 9, numRuns: 600 })
  expect(refused).toBeGreaterThan(400)
})

test('a default model file holds no id, and no value of any training row', async () => {
  const { train } = modelBench()
  // With an odd number of patients, each median is one of their values.
  const rows = syntheticRows(41)
  const cases = [
    ...['logistic', 'lda', 'naive-bayes', 'cart', 'c45', 'svm', 'network', 'knn'].map((use) => [
      { use },
      {},
    ]),
    [{ use: 'random-forest', trees: 10 }, {}],
    [{ use: 'boosting' }, {}],
    [{ use: 'svm', kernel: 'rbf' }, {}],
    ...[{ use: 'cox' }, { use: 'survival-forest', trees: 10 }, { use: 'partitioning' }].map(
      (own) => [own, survivalTable],
    ),
  ]
  const values = rows.flatMap(({ f0, f1, f2, age, days }) => [f0, f1, f2, age, days])
  for (const [learner, options] of cases) {
    const { text, written } = await train(rows, { models: [{ learner }] }, options)
    const stored = new Set(text.match(/-?\d+\.\d{5,}/g).map((own) => Number(own).toPrecision(7)))
    expect(text).not.toContain('CANARY')
    expect(
      values.filter((value) => stored.has(value.toPrecision(7))),
      learner.use,
    ).toEqual([])
    expect(written.holdsTrainingRows).toBe(false)
    expect(text).not.toMatch(/"rows":\[\[-?\d/)
  }
})

test('an input that under five patients have is not summarised', async () => {
  const { train, invoke } = modelBench()
  const { modelPath } = await train(
    syntheticRows().map((row, n) => ({ ...row, age: n < 4 ? row.age : null })),
  )
  const { inputs } = await invoke('models.inspect', { modelPath })
  expect(inputs.find(({ name }) => name === 'age')).toMatchObject({ missing: 0.93, moments: null })
})

test('a model of training rows is replaced, withheld, or written by choice', async () => {
  const { train, predict, invoke, fresh } = modelBench()
  // The class is a ring, which neighbours learn and a linear model cannot.
  const rows = syntheticRows(80).map((row) => ({
    ...row,
    grade: Math.abs(row.f0 - 5) > 0.7 ? 'high' : 'benign',
  }))
  const options = { features: ['f0'], covariates: [] }
  const [knn, lda] = ['knn', 'lda'].map((use) => ({ learner: { use } }))

  const replaced = await train(rows, { models: [knn, lda] }, options)
  const [ofKnn, ofLda] = replaced.results.validations[0].candidates
  expect([ofKnn.chosen, replaced.model.members[0].model]).toEqual([1, 'knn'])
  expect(replaced.written).toMatchObject({
    members: [{ model: 'lda' }],
    holdsTrainingRows: false,
    performance: { headline: ofLda.scores.discrimination },
  })
  const alone = await train(rows, { models: [lda] }, options)
  const { table, notes } = await predict(replaced.modelPath, rows)
  expect(table).toEqual((await predict(alone.modelPath, rows)).table)
  expect(notes[0]).toMatch(/holds instead lda.*not the run's headline/)

  const withheld = await train(rows, { models: [knn] }, options)
  expect(await refusal(predict(withheld.modelPath, rows))).toMatch(
    /cannot predict.*\[includeTrainingRows=true]/,
  )

  const { modelPath, written } = await train(rows, { models: [knn, lda] }, options, true)
  expect(written).toMatchObject({ holdsTrainingRows: true, notice: null })
  for (const format of ['gyrus', 'onnx'] as const) {
    const exporting = { modelPath, format, outPath: fresh() }
    expect(await refusal(invoke('models.export', exporting))).toMatch(/\[includeTrainingRows=true]/)
    await invoke('models.export', { ...exporting, includeTrainingRows: true })
  }
})
