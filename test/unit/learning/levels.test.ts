import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { explainPipeline } from '../../../main/engine/learning/explain'
import { predictPipeline, predictSurvival } from '../../../main/engine/learning/predict'
import { range } from '../../../main/engine/learning/vectors'
import { coxTable } from '../../../main/engine/validation/inference/hazard-ratios'
import { classes, column, datasetOf, fit, predicted, survival } from '../../support/learning'
import { modelBench, syntheticRows } from '../../support/models'

const category = (name, names) => {
  const levels = [...new Set(names)].filter((own) => own !== null)
  const codes = names.map((own) => (own === null ? NaN : levels.indexOf(own)))
  return { ...column(name, codes, 'covariate'), levels }
}
const repeat = (...groups) => groups.flatMap(([value, count]) => Array(count).fill(value))
const chanceFor = (fitted, own) => predicted(fitted, { rowCount: 1, columns: [own] })[1]

describe('a model', () => {
  // Of 200 positive, 100 negative and 100 unknown patients, 80%, 50% and 20% have the outcome.
  const names = repeat(['positive', 200], ['negative', 100], [null, 100])
  const outcome = classes(repeat([1, 160], [0, 40], [1, 50], [0, 50], [1, 20], [0, 80]))

  test('gives missing an effect of its own, in words or in 0/1 codes', () => {
    const inWords = fit(datasetOf([category('mgmt', names)], outcome))
    const codes = names.map((name) => (name === null ? NaN : Number(name === 'positive')))
    const inCodes = fit(datasetOf([column('mgmt', codes, 'covariate')], outcome))
    for (const [name, code, share] of [
      ['positive', 1, 0.8],
      ['negative', 0, 0.5],
      [null, NaN, 0.2],
    ]) {
      expect(chanceFor(inWords, category('mgmt', [name]))).toBeCloseTo(share, 2)
      expect(chanceFor(inCodes, column('mgmt', [code]))).toBeCloseTo(share, 2)
    }
  })

  test('gives a level that it never saw the average effect, whatever the reference', () => {
    const known = names.map((name) => name ?? 'unsure')
    const average = 1 / (1 + Math.exp(-(0.5 * Math.log(4) - 0.25 * Math.log(4))))
    for (const reference of ['positive', 'unsure']) {
      const fitted = fit(datasetOf([{ ...category('mgmt', known), reference }], outcome))
      expect(fitted.inputs[0].levels[0]).toBe(reference)
      for (const name of ['other', null])
        expect(chanceFor(fitted, category('mgmt', [name]))).toBeCloseTo(average, 2)
      const { notes } = predictPipeline(fitted, {
        rowCount: 1,
        columns: [category('mgmt', ['other'])],
      })
      expect(notes.join()).toContain('average effect')
    }
  })

  test.each(['blend', 'logistic', 'signature'])(
    '%s shrinks a level that separates the classes',
    (use) => {
      const data = datasetOf(
        [category('x', repeat(['usual', 100], ['rare', 3]))],
        classes(repeat([0, 50], [1, 53])),
      )
      const [{ terms }] = explainPipeline(fit(data, { learner: { use } })).weights
      // The root of 3 / (1 + exp(b)) = b / 2.5², with the intercept near 0.
      expect(terms[0].perUnit).toBeCloseTo(2.07, 1)
    },
  )

  test.each(['blend', 'coxnet', 'cox'])(
    '%s does not promise survival to a level with no event',
    (use) => {
      const rare = category('x', repeat(['lone', 1], ['usual', 99], ['rare', 2]))
      const days = range(102).map((row) => 10 * row + 5)
      const fitted = fit(datasetOf([rare], survival(days, repeat([1, 100], [0, 2]))), {
        learner: { use },
      })
      const [chance] = predictSurvival(
        fitted,
        { rowCount: 1, columns: [category('x', ['rare'])] },
        [900],
      )
      expect(chance).toBeGreaterThan(0.3)
      expect(chance).toBeLessThan(0.95)
    },
  )
})

describe('the Cox table', () => {
  const days = range(40).map((row) => 10 + ((row * 17) % 40))
  const outcome = survival(days, repeat([1, 37], [0, 3]))
  const age = column(
    'age',
    range(40).map((row) => 50 + ((row * 7) % 23)),
    'covariate',
  )

  test("counts each level's patients, with missing as one, and shrinks only the level with no event", () => {
    const idh = category('IDH', repeat(['wt', 27], [null, 10], ['mut', 3]))
    const { terms, patients, events, notes } = coxTable([age, idh], outcome)
    expect([patients, events]).toEqual([40, 37])
    expect(terms).toMatchObject([
      { name: 'age', patients: 40, events: 37, isShrunk: false },
      {
        name: 'IDH: mut against wt',
        patients: 3,
        events: 0,
        isShrunk: true,
        proportionalHazardsP: null,
      },
      { name: 'IDH: missing against wt', patients: 10, events: 10, isShrunk: false },
    ])
    expect(terms[1].hazardRatio.low).toBeGreaterThan(0.001)
    expect(terms[1].hazardRatio.value).toBeLessThan(1)
    expect(notes.join()).toContain('1 of the 3 terms')
  })

  test('is finite where a number orders the events perfectly', () => {
    const [{ hazardRatio, isShrunk }] = coxTable([column('late', days, 'covariate')], outcome).terms
    expect(isShrunk).toBe(true)
    expect(hazardRatio.low).toBeGreaterThan(0)
  })

  test('says whom and what it leaves out, and why it is empty', () => {
    const gapped = { ...age, values: age.values.map((value, row) => (row < 5 ? NaN : value)) }
    const twin = { ...gapped, name: 'twin' }
    const table = coxTable([gapped, twin, column('same', repeat([1, 40]), 'covariate')], outcome)
    expect(table.patients).toBe(35)
    expect(table.notes.join(' ')).toMatch(
      /5 are left out .* for "same": every .* for "twin": the other terms/,
    )
    const late = { ...age, values: age.values.map((value, row) => (row < 37 ? NaN : value)) }
    expect(coxTable([late], outcome)).toMatchObject({ terms: [], patients: 3, events: 0 })
    expect(coxTable([late], outcome).notes.join()).toContain('No patient who is left had an event')
  })
})

describe("a study's levels", () => {
  const spellings = { F: ['R132H', 'R132C', 'mutant'], M: ['wildtype'] }
  const rows = syntheticRows(80).map((row, n) => {
    const own = spellings[row.sex]
    return { ...row, idh: n % 10 ? own[n % own.length] : 'equivocal', who: 2 + (n % 3) }
  })
  const levels = [
    {
      variable: 'IDH',
      merge: [{ name: 'mutant', values: ['r132h', 'R132C', 'R172K'] }],
      missing: ['equivocal'],
      reference: 'mutant',
    },
    { variable: 'who', merge: [{ name: 'low', values: [2, 3] }], reference: 4 },
  ]
  const options = { covariates: ['idh', 'who'] }

  test('reach the model file, which merges the values of new patients alike', async () => {
    const bench = modelBench()
    const { modelPath, model } = await bench.train(rows, { levels }, options)
    const names = model.members[0].pipeline.features.map(({ name }) => name)
    expect(names.filter((name) => name.includes('='))).toEqual([
      'idh=wildtype',
      'idh=missing',
      'who=low',
    ])

    const cases = [
      ['mutant', 2],
      ['R172K', 3],
      ['equivocal', 4],
      ['', 4],
      ['wildtype', 4],
    ]
    const others = cases.map(([idh, who], n) => ({ ...rows[1], id: `new${n}`, idh, who }))
    const { table } = await bench.predict(modelPath, others)
    const at = table.header.findIndex((name) => /high/.test(name))
    const chances = table.rows.map((row) => row[at])
    expect(chances[1]).toBe(chances[0])
    expect(chances[3]).toBe(chances[2])
    expect(new Set(chances).size).toBe(3)
  })

  test("describe the patients of a report, and are applied to another hospital's", async () => {
    const bench = modelBench()
    const outPath = bench.fresh()
    const analysis = { levels, validation: [{ use: 'k-fold', repeats: 1 }], resamples: 100 }
    const studyPath = bench.file(JSON.stringify({ analysis }), '.yaml')
    const table = {
      path: bench.file(rows),
      id: 'id',
      target: 'grade',
      features: ['f*'],
      ...options,
    }
    await bench.invoke('analysis.train', { ...table, studyPath, outPath })
    const { characteristics } = JSON.parse(readFileSync(join(outPath, 'report.json'), 'utf8'))
    expect(
      characteristics.rows.map(([title]) => title).filter((title) => title.includes(':')),
    ).toEqual(['idh: mutant', 'idh: wildtype', 'idh: missing', 'who: 4', 'who: low'])

    const others = syntheticRows(40, 2).map((row, n) => ({
      ...row,
      idh: row.sex === 'F' ? 'R172K' : 'wildtype',
      who: 2 + (n % 3),
    }))
    const [raw, merged] = await Promise.all(
      [others, others.map((row) => ({ ...row, idh: row.idh.replace('R172K', 'mutant') }))].map(
        (own) => bench.validate(join(outPath, 'model.gyrus'), own),
      ),
    )
    expect(raw.validation.headline).toEqual(merged.validation.headline)
    expect(raw.validation.baselines).toEqual(merged.validation.baselines)
    expect(raw.validation.baselines.length).toBeGreaterThan(1)
  })

  test.each([
    [{ variable: 'mgmt' }, /"mgmt", which is neither a covariate/],
    [{ variable: 'idh', reference: 'wt' }, /"wt" is not a level of "idh", which has .*wildtype/],
    [{ variable: 'idh', merge: [{ name: 'a', values: ['R132X'] }] }, /No patient has .* "a"/],
    [
      { variable: 'idh', merge: [{ name: 'a', values: ['R132H'] }], missing: ['r132h'] },
      /two levels/,
    ],
  ])('that do not fit the data are refused: %j', async (settings, cause) => {
    await expect(modelBench().train(rows, { levels: [settings] }, options)).rejects.toThrow(cause)
  })
})
