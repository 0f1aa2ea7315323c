import * as Plot from '@observablehq/plot'
import type { CohortContributions, Results } from '../../../contract/results'
import { placesOf } from '../../../engine/statistics/descriptive'
import { extent, scaleOf } from '../charts/axes'
import type { FeatureNamer } from '../feature-names'
import type { Canvas, Figure } from '../figure'
import { element, figure, fullWidth, label, ofSamples, type Panel, plot, stack } from '../panel'
import { featureCell, type Table, tableIfAny } from '../tables/table'
import { counted, lineCount, linePx, widest, wrap } from '../text'
import { candidateName, sampleNoun } from './wording'

type Outcome = CohortContributions['outcomes'][number]

const section = 'features'
const rowPx = 28
/** With several classes, each figure shows fewer. */
const [mostOfOne, mostOfSeveral] = [12, 8]
/** Blue to red through purple, whose ends differ in lightness too, and which shows on white and on dark. */
const [lowColour, highColour] = [
  [30, 136, 229],
  [220, 20, 70],
]

const colourOf = (percentile: number): string =>
  `rgb(${lowColour.map((low, n) => Math.round(low + percentile * (highColour[n] - low))).join()})`

/** Dots of about the same value are piled up about the row's middle, from −1 to 1. */
function beeswarmOffsets(values: readonly number[], binWidth: number): number[] {
  const bins = [...placesOf(values.map((value) => Math.round(value / binWidth))).values()]
  const tallest = Math.max(6, ...bins.map(({ length }) => length))
  const offsets = values.map(() => 0)
  for (const places of bins)
    places.forEach((place, n) => (offsets[place] = ((n % 2 ? 2 : -2) * Math.ceil(n / 2)) / tallest))
  return offsets
}

function colourKey(canvas: Canvas, left: number): Panel {
  const steps = 20
  const start = left + widest(['Value of the feature: lowest']) + 6
  const swatches = Array.from({ length: steps }, (_, n) =>
    element(canvas, 'rect', {
      x: start + 5 * n,
      y: 2,
      width: 5.5,
      height: 9,
      fill: colourOf(n / (steps - 1)),
    }),
  )
  const ends = [
    label(canvas, 'Value of the feature: lowest', start - 6, 0, { 'text-anchor': 'end' }),
    label(canvas, 'highest', start + 5 * steps + 6, 0),
  ]
  return { nodes: [...swatches, ...ends], width: fullWidth, height: linePx }
}

function swarmChart(
  canvas: Canvas,
  features: Outcome['features'],
  samples: readonly string[],
  axisLabel: string,
): Panel {
  const names = features.map(({ name }) => wrap(name, 240))
  const marginLeft = Math.ceil(1.08 * widest(names)) + 12
  const innerWidth = fullWidth - marginLeft - 20
  const domain = extent([0, ...features.flatMap(({ contributions }) => contributions)])
  const x = scaleOf({ label: axisLabel, domain }, innerWidth)
  const dots = features.flatMap(({ contributions, percentiles }, row) =>
    beeswarmOffsets(contributions, (4 * (domain[1] - domain[0])) / innerWidth).map((offset, n) => ({
      x: contributions[n],
      y: row + 0.42 * offset,
      colour: colourOf(percentiles[n]),
      sample: samples[n],
    })),
  )
  const bottom = features.length * rowPx
  const chart = plot(canvas, {
    width: fullWidth,
    height: bottom + 22,
    marginLeft,
    marginRight: 20,
    marginTop: 0,
    marginBottom: 22,
    x: { ...x, line: true },
    y: { domain: [features.length - 0.5, -0.5], axis: null },
    color: { type: 'identity' },
    marks: [
      Plot.ruleY(features.keys(), { stroke: canvas.theme.rule, strokeOpacity: 0.6 }),
      Plot.ruleX([0], { stroke: canvas.theme.muted }),
      Plot.dot(dots, {
        x: 'x',
        y: 'y',
        fill: 'colour',
        r: samples.length > 150 ? 1.6 : 2.4,
        render: ofSamples(dots.map(({ sample }) => sample)),
      }),
    ],
  })
  const texts = names.map((name, row) =>
    label(canvas, name, marginLeft - 10, (row + 0.5) * rowPx - (lineCount(name) * linePx) / 2, {
      'text-anchor': 'end',
    }),
  )
  const title = wrap(axisLabel, innerWidth)
  texts.push(
    label(canvas, title, marginLeft + innerWidth / 2, bottom + 22, { 'text-anchor': 'middle' }),
  )
  const height = bottom + 26 + lineCount(title) * linePx
  return stack(
    canvas,
    { nodes: [...chart.nodes, ...texts], width: fullWidth, height },
    colourKey(canvas, marginLeft + innerWidth / 2 - 140),
  )
}

function quantityOf({ scale }: CohortContributions, label: string | null): string {
  if (scale === 'share')
    return `${label === null ? 'risk' : `vote for ${label}`} (share of all contributions)`
  return label === null
    ? 'risk score'
    : `${scale === 'log-odds' ? 'log odds' : 'probability'} of ${label}`
}

export function contributionFigures(results: Results, nameOf: FeatureNamer): Figure[] {
  const { contributions: all, cohort, fits } = results
  if (!all) return []
  const several = all.outcomes.length > 1
  const members = fits.filter(({ inFinalModel }) => inFinalModel)
  const model =
    members.length > 1 ? `${members.length} members that vote` : candidateName(results, members[0])
  const samples = all.samples.map((sample) => cohort.samples[sample].id)
  const noun = sampleNoun(cohort)
  return all.outcomes.flatMap(({ class: name, features }, n) => {
    const shown = features
      .slice(0, several ? mostOfSeveral : mostOfOne)
      .map((feature) => ({ ...feature, name: nameOf(feature.name) }))
    if (shown.length === 0) return []
    const caption = [
      `One dot for each ${samples.length < cohort.samples.length ? `of ${counted(samples.length, noun)}, taken evenly from ${cohort.samples.length}` : noun}, coloured by the rank of its value.`,
      `A dot shows how far that feature moves the final model (${model}) from its prediction for a typical patient.`,
      shown.length < all.columns &&
        `These are the leading ${shown.length} of its ${all.columns} columns.`,
      'The model was fitted to these patients, so this describes it and says nothing of its performance. Correlated features share their effect.',
    ]
    const exhibit = {
      id: several ? `contributions-${n + 1}` : 'contributions',
      title: `What drove the predictions${several ? ` of ${name}` : ''}`,
      caption: caption.filter(Boolean).join(' '),
      section,
    } as const
    return figure(exhibit, (canvas) =>
      swarmChart(canvas, shown, samples, `Contribution to the ${quantityOf(all, name)}`),
    )
  })
}

export function contributionTable({ contributions: all }: Results, nameOf: FeatureNamer): Table[] {
  if (!all) return []
  const several = all.outcomes.length > 1
  return tableIfAny({
    id: 'contributions',
    title: 'The size of each contribution',
    caption: `To the ${quantityOf(all, several ? 'each class' : all.outcomes[0].class)}, for the leading columns of the final model. results.json has every patient's.`,
    section,
    printedRows: 15,
    columns: [
      ['Class', 'text'],
      ['Feature', 'text'],
      ['Mean absolute contribution', 'difference'],
      ['Lowest', 'difference'],
      ['Highest', 'difference'],
    ],
    rows: all.outcomes.flatMap(({ class: name, features }) =>
      features.map((feature) => [
        several ? name : null,
        featureCell(feature.name, nameOf),
        feature.size,
        Math.min(...feature.contributions),
        Math.max(...feature.contributions),
      ]),
    ),
  })
}
