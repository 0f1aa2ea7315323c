import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { decode } from 'fast-png'
import { strFromU8, unzipSync } from 'fflate'
import { parseHTML } from 'linkedom'
import { expect, it } from 'vitest'
import { stringify } from 'yaml'
import { csvText } from '../../../main/formats/table'
import { scratchFolder } from '../../support/scratch'
import { testServices, trainedResults } from '../../support/services'
import { syntheticCohort, withSurvival } from '../../support/synthetic-cohort'

const cohort = syntheticCohort({ sizes: [16, 16], informative: 2, features: 4 })
const quick = {
  validation: [{ use: 'k-fold', folds: 3, repeats: 1 }],
  inner: { folds: 2 },
  resamples: 100,
}

async function train(header, cells, options, analysis = {}) {
  const [folder, path, { invoke }] = [scratchFolder(), scratchFolder(), testServices(1)]
  const rows = cohort.patients.map((_, row) => [
    ...cells(row),
    ...cohort.columns.map(({ values }) => values[row]),
  ])
  writeFileSync(join(folder, 'table.csv'), csvText({ header, rows }))
  writeFileSync(join(folder, 'study.yaml'), stringify({ analysis: { ...quick, ...analysis } }))
  const results = await trainedResults(
    { invoke },
    {
      path: join(folder, 'table.csv'),
      studyPath: join(folder, 'study.yaml'),
      id: 'id',
      outPath: path,
      ...options,
    },
  )
  return { invoke, folder, path, results, ...reportIn(path) }
}

function reportIn(folder) {
  const html = readFileSync(join(folder, 'report.html'), 'utf8')
  const { document } = parseHTML(html)
  const text = document.body.textContent
  expect(text).not.toMatch(/NaN|undefined|\bnull\b|\[object/)
  return {
    html,
    document,
    text,
    ids: [...document.querySelectorAll('figure, table')].map(({ id }) => id),
  }
}

const graded = (row) => [`p${row}`, cohort.outcome.labels[row] ? 'high' : 'low']
const plain = ['a1', 'a2', 'b1', 'b2']

it('shows what the analysis has, and states its own numbers and hashes', async () => {
  const { text, ids, html, results, folder, document } = await train(
    ['id', 'grade', ...plain],
    graded,
    { target: 'grade' },
    {
      arms: ['a', 'b'].map((name) => ({ name, features: [`${name}*`] })),
      models: [
        {
          name: 'tree',
          learner: { use: 'cart' },
          tune: [{ entry: 'cart', parameter: 'minLeaf', values: [2, 5] }],
        },
        { name: 'line', selectors: [{ use: 'pca-vip', count: 1 }], learner: { use: 'lda' } },
      ],
    },
  )
  const figures =
    'patient-flow roc confusion calibration decision-curve candidates-1 tuning-1 samples-by-arm stability-1 ranking tree-1 weights-1'
  expect(ids).toEqual(expect.arrayContaining(figures.split(' ').map((id) => `figure-${id}`)))
  expect(ids).not.toContain('figure-kaplan-meier')
  expect(new Set(ids).size).toBe(ids.length)
  expect(text).toContain(results.verdict)
  expect(text).toContain('tried 6 combinations')
  expect(document.querySelector('#table-performance tbody tr').textContent).toContain(
    `model${results.headline.value.toFixed(2)} (`,
  )
  expect(text).toContain(
    createHash('sha256')
      .update(readFileSync(join(folder, 'table.csv')))
      .digest('hex'),
  )
  expect(html).not.toContain(folder)
  expect(html.replaceAll('http://www.w3.org/2000/svg', '')).not.toMatch(/https?:|<script|<link/)
})

it.each([
  [{ use: 'hold-out' }, {}],
  [{ use: 'bootstrap', repeats: 10 }, { features: ['a1'] }],
  [{ use: 'leave-one-site-out' }, { exclude: plain }],
])('reports %j with %j', async (scheme, options) => {
  const cells = (row) => [
    ...graded(row),
    `site ${row % 3}`,
    row === 5 ? null : 40 + ((7 * row) % 30),
  ]
  const given = { target: 'grade', site: 'site', covariates: ['age'], ...options }
  const { text, html } = await train(['id', 'grade', 'site', 'age', ...plain], cells, given, {
    validation: [scheme],
  })
  expect(text).toContain('Site: site 011 (34%)')
  expect(text).toContain('Missing covariate values (1)')
  expect(html.replace(/base64,[^")]*/g, '')).not.toContain('NaN')
})

it('calls no feature leading for its place in the table', async () => {
  const filler = (row) => [row % 3, row % 5, row % 7, row % 4]
  const { results } = await train(
    ['id', 'grade', 'w', 'x', 'y', 'z', ...plain],
    (row) => [...graded(row), ...filler(row)],
    { target: 'grade' },
    { importance: false, models: [{ learner: { use: 'lda' } }] },
  )
  const leading = results.featureValues.map(({ name }) => name)
  expect(leading.toSorted()).toEqual(results.signature.features.map(({ name }) => name).sort())
  expect(leading[0]).toMatch(/^[ab]/)
})

const rowsOf = (document, id) =>
  [...document.querySelectorAll(`#table-${id} tbody tr`)].map((row) =>
    [...row.children].map((cell) => cell.textContent),
  )

it('accounts for every item of the checklists, and ticks only what was computed', async () => {
  const alone = await train(['id', 'grade', ...plain], graded, { target: 'grade' })
  const table = alone.document.querySelector('#table-checklist-clear')
  const answered = rowsOf(alone.document, 'checklist-clear').map(([item]) => item)
  const items = [...answered, ...table.nextElementSibling.textContent.match(/\d+(–\d+)?/g)].flatMap(
    (range) => {
      const [first, last = first] = range.split('–').map(Number)
      return Array.from({ length: last - first + 1 }, (_, n) => first + n)
    },
  )
  expect(items.sort((a, b) => a - b)).toEqual(Array.from({ length: 58 }, (_, n) => n + 1))
  const metrics = rowsOf(alone.document, 'checklist-metrics')
  expect(metrics.map(([item]) => Number(item))).toEqual(Array.from({ length: 30 }, (_, n) => n + 1))
  expect(metrics.reduce((total, [, , weight]) => total + Number(weight), 0)).toBeCloseTo(1, 10)

  const rich = await train(
    ['id', 'grade', 'site', 'age', ...plain],
    (row) => [...graded(row), `site ${row % 2}`, 40 + ((7 * row) % 30)],
    { target: 'grade', site: 'site', covariates: ['age'] },
    { models: [{ selectors: [{ use: 'pca-vip', count: 2 }], learner: { use: 'lda' } }] },
  )
  // Centres, redundant features, confounders, other predictors and external testing.
  const statuses = ({ document }) =>
    [4, 15, 19, 24, 27].map((item) => rowsOf(document, 'checklist-metrics')[item - 1][3])
  expect(statuses(alone)).toEqual(['Author', 'In part', 'No', 'No', 'No'])
  expect(statuses(rich)).toEqual(['✓ Yes', '✓ Yes', '✓ Yes', '✓ Yes', 'No'])
  const sampleSize = rowsOf(rich.document, 'checklist-metrics')[15]
  expect(sampleSize[4]).toContain(`${rich.results.sampleSize.scenarios[0].patients.all} `)
  const byCentre = ({ document }) =>
    rowsOf(document, 'checklist-tripod-ai').some(([item]) => item === '23b')
  expect([alone, rich].map(byCentre)).toEqual([false, true])
  expect(
    [alone, rich].map(({ document }) => document.querySelector('.first-page h3 + p').textContent),
  ).toEqual([
    'Can the features predict grade (low or high)?',
    'Do the features help to predict grade (low or high), beyond what is known from age and site?',
  ])
})

it('opens with the answer, shows names, and leads from them to the ids', async () => {
  const ids = ['Idm', 'Contrast', 'JointEntropy', 'Imc1'].map((name) => `original_glcm_${name}`)
  const { document, results, invoke, path } = await train(
    ['id', 'grade', 'flat', ...ids],
    (row) => [...graded(row), 1],
    { target: 'grade' },
    { models: [{ learner: { use: 'lda' } }] },
  )
  const first = document.querySelector('.first-page')
  expect(first.textContent).toContain(results.verdict)
  expect(first.querySelectorAll('figure')).toHaveLength(1)
  expect(first.querySelector('li').textContent).toContain('With 32 patients')
  expect(results.warnings.at(-1)).toMatch(/^In 3 of 3 folds: Left out 1 /)
  expect(first.textContent).not.toContain('folds: ')

  expect(rowsOf(document, 'feature-ids')).toContainEqual(['GLCM joint entropy', ids[2]])
  for (const exhibit of document.querySelectorAll('figure, table:not(#table-feature-ids)'))
    expect(exhibit.textContent).not.toContain('original_')
  const outPath = join(path, 'saved.csv')
  await invoke('reports.exportOne', { path, exhibit: 'selected-features', outPath })
  expect(parse(readFileSync(outPath), { columns: true })).toContainEqual(
    expect.objectContaining({ Feature: ids[2], 'Feature name': 'GLCM joint entropy' }),
  )

  // Results of the first method are out of date, and whatever is saved from them says so.
  writeFileSync(join(path, 'results.json'), JSON.stringify({ ...results, method: undefined }))
  for (const [exhibit, name] of [
    ['roc', 'saved.svg'],
    ['performance', 'saved.csv'],
  ]) {
    await invoke('reports.exportOne', { path, exhibit, outPath: join(path, name) })
    expect(readFileSync(join(path, name), 'utf8')).toContain('Out of date')
  }
})

it('reports survival, and exports a PNG that knows its resolution', async () => {
  const { days, events } = withSurvival(cohort).outcome
  const { ids, invoke, path } = await train(
    ['id', 'days', 'died', 'age', ...plain],
    (row) => [`p${row}`, days[row], events[row], 40 + row],
    {
      survival: { time: 'days', event: 'died' },
      covariates: ['age'],
    },
  )
  expect(ids).toEqual(
    expect.arrayContaining([
      'figure-kaplan-meier',
      'figure-hazard-ratios',
      'figure-horizons',
      'table-horizons',
    ]),
  )
  const saved = async (name) => {
    await invoke('reports.exportOne', { path, exhibit: 'kaplan-meier', outPath: join(path, name) })
    return readFileSync(join(path, name))
  }
  const png = decode(await saved('k.png'), { checkCrc: true })
  expect(png.resolution).toEqual({ x: 11811, y: 11811, unit: 1 })
  const widthInches = Number(/viewBox="0 0 (\d+)/.exec(await saved('k.svg'))[1]) / 96
  expect(Math.abs(png.width - 300 * widthInches)).toBeLessThan(1)
  // The last rows hold only the numbers at risk, so ink there shows that the bundled font was found.
  expect(png.data.subarray(-60 * 4 * png.width).some((level) => level < 100)).toBe(true)
  await expect(saved('k.jpg')).rejects.toThrow('.svg or .png')
})

it("keeps users' text as text in HTML, SVG, CSV and XLSX", async () => {
  const names = ['<script>x</script>', '=SUM(1,2)', `"><img src=x> & 'y' $&`, '__proto__']
  const classes = ['</svg><b id="bad">', '@cmd']
  const { document, text, invoke, path } = await train(
    ['id', '<i id="bad">', ...names],
    (row) => [`"><u id="bad">${row}&`, classes[cohort.outcome.labels[row]]],
    { target: '<i id="bad">' },
    { models: [{ name: '<a id="bad">\u0007', learner: { use: 'lda' } }] },
  )
  expect(document.querySelectorAll('script, img, #bad')).toHaveLength(0)
  for (const name of [...names, ...classes]) expect(text).toContain(name)
  expect(document.querySelector('[data-patient]').getAttribute('data-patient')).toMatch(
    /^"><u id="bad">\d+&$/,
  )

  const written = await invoke('reports.export', { path, outPath: path })
  const read = (pattern) => readFileSync(written.find((name) => pattern.test(name)))
  const count = (extension) => written.filter((name) => name.endsWith(extension)).length
  expect([count('.svg'), count('.png'), count('.xlsx')]).toEqual(
    ['figure', 'figure', 'table'].map((tag) => document.querySelectorAll(tag).length),
  )
  const svg = read(/weights-1\.svg$/).toString()
  expect(svg).toContain('&lt;script&gt;x&lt;/script&gt;')
  expect(svg).not.toMatch(/<script|<img|<b |&(?!(lt|gt|amp|quot|#\d+);)/)
  expect(svg).not.toContain('\u0007')
  expect(read(/probabilities\.svg$/).toString()).not.toContain('u id')
  expect(parse(read(/selected-features\.csv$/)).map(([name]) => name)).toContain("'=SUM(1,2)")
  const workbook = Object.values(unzipSync(read(/selected-features\.xlsx$/)))
    .map((part) => strFromU8(part))
    .join('')
  expect(workbook).toContain('=SUM(1,2)')
  expect(workbook).not.toMatch(/<f[ >]|<script/)
})

it("replaces an earlier export's figures and tables, and leaves the user's own", async () => {
  const header = ['id', 'grade', ...plain]
  const two = { models: [{ learner: { use: 'naive-bayes' } }, { learner: { use: 'lda' } }] }
  const { folder, path } = await train(header, graded, { target: 'grade' }, two)
  const { invoke, tasks } = testServices(1)
  const earlier = await invoke('reports.export', { path, outPath: path })
  const own = earlier.find((name) => name.endsWith('.svg')).replace('.svg', '-edited.svg')
  writeFileSync(own, '<svg/>')

  const table = { path: join(folder, 'table.csv'), id: 'id', target: 'grade' }
  await invoke('analysis.train', { ...table, outPath: path })
  expect(tasks.list().at(-1).notes.at(-1)).toMatch(/are of earlier results/)
  const written = await invoke('reports.export', { path, outPath: path })
  expect(earlier.filter((name) => !written.includes(name))).not.toEqual([])
  const held = ['figures', 'tables'].flatMap((kind) =>
    readdirSync(join(path, kind)).map((name) => join(path, kind, name)),
  )
  expect(held.filter((name) => !written.includes(name))).toEqual([own])
})

it('writes the same report again from its folder, and refuses a folder it cannot read', async () => {
  const { invoke, path, html } = await train(['id', 'grade', ...plain], graded, { target: 'grade' })
  rmSync(join(path, 'report.html'))
  const { reportPath } = await invoke('reports.locate', { path })
  expect(readFileSync(reportPath, 'utf8')).toBe(html)
  writeFileSync(join(path, 'report.json'), '{"format":2}')
  await expect(invoke('reports.facts', { path })).rejects.toThrow('later release')
  await expect(invoke('reports.export', { path: scratchFolder(), outPath: path })).rejects.toThrow(
    'missing or damaged',
  )
})

it('pictures a run, says that it is synthetic and a stand-in, and counts its configurations', async () => {
  const { invoke } = testServices(1)
  const { name } = await invoke('demo.createCohort', { path: scratchFolder(), patients: 6 })
  const run = async (bins) => {
    const study = {
      sequences: ['flair'],
      outcome: { use: 'labels', labels: ['oedema', 'enhancing'], standsInFor: 'diagnosis' },
      features: {
        discretise: { bins },
        images: [{ filter: { use: 'local-sd' } }],
        families: [
          {
            use: 'glcm',
            dimensions: '2D',
            directions: 'apart',
            features: ['contrast', 'joint_entr'],
          },
          { use: 'morphology', features: ['volume'] },
        ],
      },
      measurements: [{ use: 'slices' }],
      analysis: {
        ...quick,
        models: [
          { selectors: [{ use: 'pca-vip', count: 4 }], learner: { use: 'cart', minLeaf: 1 } },
        ],
      },
    }
    const { id } = await invoke('runs.start', { study, cohort: name })
    return invoke('reports.facts', { id })
  }
  const counts = []
  for (const bins of [8, 8, 16]) counts.push((await run(bins)).run.configurations)
  expect(counts).toEqual([1, 1, 2])

  const outPath = scratchFolder()
  await invoke('runs.export', { id: 3, outPath })
  const { document, ids } = reportIn(outPath)
  expect([...document.querySelectorAll('.notice')].map((notice) => notice.textContent)).toEqual([
    expect.stringContaining('synthetic'),
    expect.stringContaining('stand in for the real outcome (diagnosis)'),
  ])
  const measured = [...document.querySelectorAll('#table-feature-settings tbody tr')]
  expect(
    measured.map(({ textContent }) => textContent.match(/unfiltered|local-sd|morphology|glcm/g)),
  ).toEqual([
    ['unfiltered', 'morphology'],
    ['local-sd', 'glcm'],
  ])
  const plates = ['regions', 'tree-features', 'descriptors', 'gallery', 'quality']
  expect(ids).toEqual(
    expect.arrayContaining([
      'figure-directions-1',
      ...plates.map((kind) => `figure-pictures-${kind}`),
    ]),
  )
  for (const tile of document.querySelectorAll('#figure-pictures-gallery [data-patient]'))
    expect(tile.textContent).toMatch(/^RLsynthetic/)
})
