import type { Nomogram, NomogramAxis, Results, WrittenModel } from '../../../contract/results'
import { sum } from '../../../engine/statistics/descriptive'
import { scaleOf } from '../charts/axes'
import { type Ruler, rulerPanel, rulerWidth, type Tick } from '../charts/rulers'
import type { FeatureNamer } from '../feature-names'
import type { Canvas, Figure } from '../figure'
import { figure, grid, type Panel } from '../panel'
import { commonFormat, precise, wrap } from '../text'
import { formulasOf } from './formulas'

const maxAxes = 20
const maxSites = 4
const maxHorizons = 5
/** In order of priority for label space. */
const usualProbabilities = [0.5, 0.1, 0.9, 0.3, 0.7, 0.01, 0.99, 0.05, 0.95, 0.2, 0.8, 0.4, 0.6]

/** Converts a score to a probability, and back. */
export interface OutcomeScale {
  readonly name: string
  readonly probabilityOf: (score: number) => number
  readonly scoreOf: (probability: number) => number
}

export function outcomeScales({ link, equations, baseline }: WrittenModel): OutcomeScale[] {
  if (link !== 'cox') {
    return [
      {
        name: `Probability of ${equations[0].class}`,
        probabilityOf: (score) => 1 / (1 + Math.exp(-score)),
        scoreOf: (p) => Math.log(p / (1 - p)),
      },
    ]
  }
  const usable = baseline.filter(({ survival }) => survival > 0 && survival < 1)
  const shown =
    usable.length > maxHorizons
      ? [1, 3, 5].map((sixths) => usable[Math.floor((sixths * usable.length) / 6)])
      : usable
  return shown.map(({ day, survival }) => ({
    name: `Probability of no event by day ${day}`,
    probabilityOf: (score) => survival ** Math.exp(score),
    scoreOf: (p) => Math.log(Math.log(p) / Math.log(survival)),
  }))
}

/** Round values between two ends, for a ruler so many pixels long. */
function roundValues(ends: readonly number[], lengthPx: number): number[] {
  const domain = [Math.min(...ends), Math.max(...ends)] as const
  return scaleOf({ label: '', domain }, lengthPx).ticks.map((value) =>
    Number(value.toPrecision(12)),
  )
}

function inputRuler(name: string, { marks, isContinuous }: NomogramAxis): Ruler {
  const places = marks.map(({ points }) => points / 100)
  const numbers = marks.flatMap(({ value }) => (typeof value === 'number' ? value : []))
  const length = places[1] - places[0]
  const between = isContinuous ? roundValues(numbers, 1.8 * Math.abs(length) * rulerWidth) : []
  const format = commonFormat([...numbers, ...between], 6)
  const ticks = marks.map(({ value }, n): Tick => ({
    at: places[n],
    text: typeof value === 'string' ? wrap(value, 150, 1) : format(value),
    isNeeded: true,
  }))
  const placeOf = (value: number): number =>
    places[0] + (length * (value - numbers[0])) / (numbers[1] - numbers[0])
  return {
    name,
    ticks: [...ticks, ...between.map((value) => ({ at: placeOf(value), text: format(value) }))],
  }
}

function pointsRuler(name: string, low: number, high: number): Ruler {
  const place = (points: number): number => (points - low) / (high - low)
  const labelled = roundValues([low, high], 1.4 * rulerWidth)
  const step = (labelled[1] - labelled[0]) / 5
  const first = Math.ceil(low / step)
  return {
    name,
    isBold: true,
    span: [0, 1],
    ticks: labelled.map((points) => ({ at: place(points), text: precise(points) })),
    minor: Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) =>
      place((first + n) * step),
    ),
  }
}

/** The total points, the score and each probability, on one scale. It ends where every probability is under 1% or over 99%. */
function totalRulers(nomogram: Nomogram, scales: readonly OutcomeScale[]): Ruler[] {
  const { axes, scoreAtZero, pointsPerScore } = nomogram
  const pointsOf = (score: number): number => (score - scoreAtZero) * pointsPerScore
  const most = sum(axes.map(({ marks }) => Math.max(...marks.map(({ points }) => points))))
  const telling = scales.flatMap(({ scoreOf }) => [0.01, 0.99].map((p) => pointsOf(scoreOf(p))))
  const cropped = [
    Math.max(0, 10 * Math.floor(Math.min(...telling) / 10)),
    10 * Math.ceil(Math.min(most, Math.max(...telling)) / 10 - 1e-9),
  ]
  const [low, high] = cropped[0] < cropped[1] ? cropped : [0, most]
  const scores = [low, high].map((points) => scoreAtZero + points / pointsPerScore)
  const ticksOf = (values: readonly number[], scoreOf: (value: number) => number): Tick[] =>
    values
      .map((value) => ({
        at: (pointsOf(scoreOf(value)) - low) / (high - low),
        text: commonFormat(values, 6)(value),
      }))
      .filter(({ at }) => at >= 0 && at <= 1)
  const probabilities = scales.map(({ name, probabilityOf, scoreOf }): Ruler => {
    const usual = ticksOf(usualProbabilities, scoreOf)
    const fine = (): Tick[] => ticksOf(roundValues(scores.map(probabilityOf), rulerWidth), scoreOf)
    return { name, isBold: true, ticks: usual.length > 3 ? usual : fine() }
  })
  return [
    pointsRuler('Total points', low, high),
    {
      name: 'Score',
      isBold: true,
      span: [0, 1],
      ticks: ticksOf(roundValues(scores, rulerWidth), (score) => score),
    },
    ...probabilities.filter(({ ticks }) => ticks.length > 0),
  ]
}

export function nomograms(results: Results, nameOf: FeatureNamer): Figure[] {
  return formulasOf(results).flatMap(({ id, name, formula, standing }) =>
    formula.nomograms
      .slice(0, maxSites)
      .filter(({ axes }) => axes.length <= maxAxes)
      .map((nomogram, n) => {
        const { site, axes } = nomogram
        const inputs = axes.map((axis) => inputRuler(nameOf(axis.name), axis))
        const draw = (canvas: Canvas): Panel => {
          const rulers = [
            pointsRuler('Points', 0, 100),
            ...inputs,
            ...totalRulers(nomogram, outcomeScales(formula)),
          ]
          return grid(
            canvas,
            rulers.map((ruler) => rulerPanel(canvas, ruler)),
            1,
            9,
          )
        }
        const ofSite =
          site === null
            ? ''
            : ' Each site has its own nomogram, because ComBat adjusted the features.'
        const caption = `Find each of a patient's values on its ruler, and read its points straight above. Add the points, and read straight down from the total. A ruler covers the 1st to the 99th percentile of the cohort; beyond it, use the formula.${ofSite} ${standing}`
        const title = `Nomogram of ${name}${site === null ? '' : `, at site ${site}`}`
        return figure(
          {
            id: `nomogram-${id}${site === null ? '' : `-${n + 1}`}`,
            title,
            caption,
            section: 'features',
          },
          draw,
        )
      }),
  )
}
