import fc from 'fast-check'
import { DOMParser } from 'linkedom'
import { expect, it } from 'vitest'
import { characteristicsOf } from '../../../main/report/facts/characteristics'
import { flowOf, plannedFlow } from '../../../main/report/facts/flow'
import { regionRow } from '../../../main/report/facts/tiles'
import {
  componentsFigure,
  correlationFigure,
  distributionFigure,
  leadingComponents,
  pairedCorrelation,
  scatterFigure,
} from '../../../main/report/figures/browser'
import { scaleOf } from '../../../main/report/figures/charts/axes'
import { cutBelow } from '../../../main/report/figures/charts/curves'
import { windowTheme } from '../../../main/report/figures/figure'
import { endpointName } from '../../../main/report/figures/question'
import { kaplanMeierFigure } from '../../../main/report/figures/results/survival'
import { cellText, spreadsheetOf } from '../../../main/report/figures/tables/table'
import { estimateText, fixed, textWidth, wrap } from '../../../main/report/figures/text'
import { svgOf } from '../../../main/report/markup'
import { examPicture } from '../../../main/engine/study/picture'
import { riskGroupsOf } from '../../../main/engine/validation/scoring/risk-groups'
import { identityDirection } from '../../../main/engine/image/volume'

const parse = (svg) => new DOMParser().parseFromString(svg, 'image/svg+xml')
const feature = (name, ...values) => ({ name, values: Float64Array.from(values) })
const browsedOf = (count) => ({
  groups: ['low', 'high'],
  samples: Array.from({ length: count }, (_, n) => ({
    name: `s${n}`,
    patient: `p${n}`,
    group: n % 2,
  })),
})

it('wraps any text within its width and lines, and loses none that fits', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aiW_- 1é字'), maxLength: 200 })
  fc.assert(
    fc.property(text, fc.integer({ min: 40, max: 300 }), (name, width) => {
      const lines = wrap(name, width, 3).split('\n')
      expect(lines.length).toBeLessThanOrEqual(3)
      for (const line of lines) expect(textWidth(line)).toBeLessThanOrEqual(width)
      if (!lines.join('').includes('…'))
        expect(lines.join('').replaceAll(' ', '')).toBe(name.replaceAll(' ', ''))
    }),
    { seed: 1, numRuns: 200 },
  )
})

it('writes a true minus, and no negative zero', () => {
  expect(fixed(-0.001)).toBe('0.00')
  expect(estimateText({ value: 0.1, low: -0.25, high: 0.4 })).toBe('0.10 (−0.25 to 0.40)')
})

const tickTexts = (domain, log = false) => {
  const { ticks, tickFormat } = scaleOf({ label: '', domain, log }, 250)
  return ticks.map(tickFormat)
}

it("writes all of an axis's ticks in one format", () => {
  expect(tickTexts([0, 0.0016])).toEqual(['0.0000', '0.0005', '0.0010', '0.0015'])
  expect(tickTexts([0, 1.6e-7])).toEqual(['0.0e−7', '0.5e−7', '1.0e−7', '1.5e−7'])
  expect(tickTexts([0.4, 6], true)).toEqual(['0.5', '1.0', '2.0', '5.0'])
  const [whole, power] = [fc.integer({ min: -999, max: 999 }), fc.integer({ min: -12, max: 12 })]
  fc.assert(
    fc.property(whole, fc.integer({ min: 1, max: 999 }), power, (start, span, exponent) => {
      const domain = [start, start + span].map((end) => end * 10 ** exponent)
      const texts = tickTexts(domain)
      const shapes = texts.map((text) =>
        text.replace(/^−?\d+/, '').replace(/\.\d+/, (digits) => digits.length),
      )
      expect(new Set(shapes).size).toBe(1)
      expect(new Set(texts).size).toBe(texts.length)
      const { ticks } = scaleOf({ label: '', domain }, 250)
      texts.forEach((text, n) => {
        expect((Number(text.replaceAll('−', '-')) - ticks[n]) / 10 ** exponent).toBeCloseTo(0, 6)
      })
    }),
    { seed: 3, numRuns: 500 },
  )
})

it('ends a curve where it leaves the chart', () => {
  const points = [1, -3, 1].map((y, x) => ({ x, y }))
  expect(cutBelow(points, -1).map(({ x, y }) => [x, y])).toEqual([
    [0, 1],
    [0.5, -1],
    [1, NaN],
    [1.5, -1],
    [2, 1],
  ])
})

it('says an endpoint as a sentence would', () => {
  expect([null, 'overall', 'PFS', 'progression-free', 'relapse'].map(endpointName)).toEqual([
    'survival',
    'overall survival',
    'progression-free survival',
    'progression-free survival',
    'the endpoint "relapse"',
  ])
})

it('gives each mark its own sample, also after a missing value', () => {
  const figure = scatterFigure(browsedOf(4), feature('x', 3, NaN, 1, 2), feature('y', 1, 1, 2, 3))
  const marks = [...parse(svgOf(figure)).querySelectorAll('[data-patient]')]
  const leftToRight = marks
    .map((mark) => [
      parseFloat(mark.getAttribute('transform').slice(10)),
      mark.getAttribute('data-patient'),
    ])
    .sort(([a], [b]) => a - b)
  expect(leftToRight.map(([, patient]) => patient)).toEqual(['s2', 's3', 's0'])
})

it('draws any features, constant or missing, in the colours of the window', () => {
  const value = fc.oneof(fc.constantFrom(NaN, 0, 0.1, 1e-12, -1e15), fc.integer())
  const column = fc.array(value, { minLength: 5, maxLength: 5 })
  fc.assert(
    fc.property(column, column, (a, b) => {
      const [browsed, x, y] = [browsedOf(5), feature('x', ...a), feature('y', ...b)]
      for (const figure of [
        distributionFigure(browsed, x),
        scatterFigure(browsed, x, y),
        correlationFigure([x, y]),
        componentsFigure(browsed, [x, y]),
      ]) {
        const svg = figure.render({ document: parse('<svg/>'), theme: windowTheme }).outerHTML
        expect(svg + figure.caption).not.toMatch(/NaN|undefined|Infinity/)
        expect(svg).toContain('color="var(--text)"')
      }
    }),
    { seed: 2, numRuns: 25, examples: [[Array(5).fill(NaN), Array(5).fill(0.1)]] },
  )
})

it('finds the components and correlations that a hand calculation gives', () => {
  // With a correlation r, the components of two standardised features hold (1 ± r) / 2.
  const [x, y] = [feature('x', 1, 2, 3, 4), feature('y', 10, 30, 20, 40)]
  expect(pairedCorrelation(x.values, y.values)).toBeCloseTo(0.8, 12)
  const [first, second] = leadingComponents([x, y, feature('flat', 7, 7, NaN, 7)], 4)
  expect([first.name, second.name]).toEqual([
    'Component 1 (90% of variance)',
    'Component 2 (10% of variance)',
  ])
  expect(first.values[3]).toBeCloseTo((Math.SQRT2 * 1.5) / Math.sqrt(1.25), 12)
})

it('prints the numbers at risk under the Kaplan-Meier curves', () => {
  const survival = { days: Float64Array.of(1, 2, 3, 1, 1), events: Uint8Array.of(1, 0, 1, 1, 1) }
  const groups = riskGroupsOf(survival, [0, 0, 0, 1, 1], ['A', 'B', 'nobody'])
  const texts = [...parse(svgOf(kaplanMeierFigure(groups, ''))).querySelectorAll('text')].map(
    (text) => text.textContent,
  )
  expect(texts.slice(texts.indexOf('Number at risk') + 1).join(' ')).toBe(
    'A 3 3 2 1 B 2 2 0 0 nobody 0 0 0 0',
  )
})

it('outlines a region where it lies', () => {
  const grid = {
    size: [4, 3, 1],
    spacingMm: [1, 2, 1],
    originMm: [0, 0, 0],
    direction: identityDirection,
  }
  const mask = { grid, voxels: Uint8Array.from({ length: 12 }, (_, at) => Number(at === 3)) }
  const picture = {
    image: { grid, voxels: new Float32Array(12).fill(5) },
    response: null,
    regions: [{ name: 'r', mask }],
  }
  const [{ outlines, size, spacingMm }] = regionRow('', {
    patient: 'p',
    caption: '',
    picture,
  }).tiles
  expect([size, spacingMm]).toEqual([
    [4, 3],
    [1, 2],
  ])
  expect(outlines[0].path.slice(1, -1).split(' ').sort()).toEqual([
    '3,0.5',
    '3.5,0',
    '3.5,1',
    '4,0.5',
  ])
})

it("shows the patient's right on the left and their front at the top, however the file runs", () => {
  // World axes run to the left and the back, so the least x and y are the right front corner.
  for (const [sign, corner] of [
    [1, 0],
    [-1, 11],
  ]) {
    const grid = {
      size: [4, 3, 1],
      spacingMm: [1, 1, 1],
      originMm: [0, 0, 0],
      direction: [sign, 0, 0, 0, sign, 0, 0, 0, 1],
    }
    const layer = Uint8Array.from({ length: 12 }, (_, at) => Number(at === corner))
    const segmentation = { grid, layers: [layer], labels: [{ value: 1, name: 'a', layer: 0 }] }
    const scan = { grid, voxels: Float32Array.from(layer, (inside) => 1 + inside) }
    const { image, regions } = examPicture({ anatomy: { segmentation }, scan }, null)
    expect([image.voxels.indexOf(2), regions[0].mask.voxels.indexOf(1)]).toEqual([0, 0])
  }
})

it('describes the patients of each class, counting each once', () => {
  const samples = ['a', 'a', 'b', 'c', 'd'].map((patient, n) => ({
    id: `${n}`,
    patient,
    label: Number(n > 2),
  }))
  const cohort = { samples, classes: ['low', 'high'], classPatients: [2, 2], patients: 4 }
  const variable = (name, values) => ({
    name,
    valueOf: (patient) => values['abcd'.indexOf(patient)],
  })
  const { header, rows } = characteristicsOf(cohort, [
    variable('age', [40, 60, 80, null]),
    variable('sex', ['M', 'F', 'F', 'F']),
  ])
  expect([header, ...rows]).toEqual([
    ['Characteristic', 'All', 'low', 'high'],
    ['Patients', '4', '2', '2'],
    ['age', '60 (50–70)', '50 (45–55)', '80 (80–80)'],
    ['age: missing', '1 (25%)', '0 (0%)', '1 (50%)'],
    ['sex: F', '3 (75%)', '1 (50%)', '2 (100%)'],
    ['sex: M', '1 (25%)', '1 (50%)', '0 (0%)'],
  ])
})

it('accounts for every patient in the flow, once', () => {
  const plan = {
    cases: [...'aabcd'].map((patient) => ({ patient })),
    exclusions: [...'aeef'].map((patient, n) => ({
      patient,
      reason: n === 2 ? 'No mask' : 'No scan',
    })),
  }
  const stages = flowOf(
    { cohort: { patients: 2 }, survivalCut: { cutDays: 210 } },
    plannedFlow(plan, 'the cohort'),
    3,
  )
  expect(
    stages.map(({ patients, excluded }) => [patients, excluded.map((own) => own.patients)]),
  ).toEqual([
    [6, []],
    [4, [2]],
    [2, [1, 1]],
  ])
})

it('rounds a plain number in any column of numbers', () => {
  const kinds = ['number', 'score', 'estimate', 'difference', 'share']
  expect(kinds.map((kind) => cellText(0.0041234567, kind))).toEqual([
    '0.00412',
    '0.00',
    '0.00',
    '0.004',
    '< 1%',
  ])
})

it('exports an estimate as three columns with every digit', () => {
  const table = {
    columns: [
      ['Name', 'text'],
      ['AUC', 'estimate'],
    ],
    rows: [
      ['a', { value: 1 / 3, low: 0.1, high: 0.9 }],
      ['b', null],
    ],
  }
  expect(spreadsheetOf(table)).toEqual({
    header: ['Name', 'AUC', 'AUC low', 'AUC high'],
    rows: [
      ['a', 1 / 3, 0.1, 0.9],
      ['b', null, null, null],
    ],
  })
})
