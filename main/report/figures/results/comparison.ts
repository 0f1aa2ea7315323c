import type { CandidateResult, Results } from '../../../contract/results'
import { groupBy } from '../../../rules/group-by'
import { unitAxis } from '../charts/axes'
import { curveChart } from '../charts/curves'
import { divergingBar, matrixChart } from '../charts/matrix'
import type { FeatureNamer } from '../feature-names'
import type { Canvas, Figure } from '../figure'
import { figure, fullWidth, lookOf, type Panel, stack } from '../panel'
import { capitalised, percent } from '../text'
import { estimateRow, scoreChart } from './performance'
import { confusionPanels, rocAveraging, rocPanels, type Scored } from './scores'
import { metricName, sampleNoun } from './wording'

const section = 'comparison'
const rowsOnAPage = 48
/** With more, a row of a heat map would be under a pixel high. */
const maxSamples = 800

function pagesOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) =>
    items.slice(n * size, (n + 1) * size),
  )
}

export function candidateBars(results: Results): Figure[] {
  const [{ candidates, arms, description }] = results.validations
  if (candidates.length < 2) return []
  const byModel = [...groupBy(candidates, ({ model }) => model)]
  const crossed = arms.length > 1 && byModel.length > 1
  const pages = pagesOf(byModel, Math.max(1, Math.floor(rowsOnAPage / (arms.length + 1))))
  const caption = `Held-out patients (${description}), with 95% intervals. The best of these scores is too optimistic, because it was picked. Quote the main result instead.`
  return pages.map((page, n) => {
    const title = `${capitalised(metricName(results.cohort))} of each ${crossed ? 'model on each arm' : arms.length > 1 ? 'arm' : 'model'}`
    const draw = (canvas: Canvas): Panel => {
      const rows = page.flatMap(([model, own]) => [
        ...(crossed ? [{ name: model }] : []),
        ...own.map(({ name, arm, scores }, a) => ({
          ...estimateRow(crossed ? arm : name, scores.discrimination),
          colour: lookOf(canvas.theme, a).colour,
        })),
      ])
      return scoreChart(canvas, results, rows, 'bar')
    }
    return figure({ id: `candidates-${n + 1}`, title, caption, section }, draw)
  })
}

/** Sets of procedures that belong in one figure: the models of each arm or, with one model, the arms. */
function rivalSets({
  validations: [{ candidates, arms }],
  cohort,
}: Results): { of: string; rivals: Scored[] }[] {
  if (candidates.length < 2 || cohort.kind !== 'classes') return []
  const sets: [string, readonly Scored[]][] =
    arms.length === candidates.length
      ? [['of each arm', arms]]
      : [...groupBy(candidates, ({ arm }) => arm)].map(([arm, own]) => [
          `of each model${arms.length > 1 ? ` on ${arm}` : ''}`,
          own.map(({ model, scores }) => ({ name: model, scores })),
        ])
  return sets.flatMap(([of, all]) => pagesOf(all, 9).map((rivals) => ({ of, rivals })))
}

export function rivalCurves(results: Results): Figure[] {
  const against = results.cohort.classes.length > 2 ? ', each class against the rest' : ''
  return rivalSets(results).flatMap(({ of, rivals }, n) => [
    figure(
      {
        id: `roc-compared-${n + 1}`,
        title: `ROC curves ${of}`,
        caption: `Held-out predictions${against}. The legend gives each AUC.${rocAveraging(rivals)}`,
        section,
      },
      (canvas) => rocPanels(canvas, rivals),
    ),
    figure(
      {
        id: `confusion-compared-${n + 1}`,
        title: `Confusion matrices ${of}`,
        caption: 'Held-out counts, averaged over any repeats.',
        section,
      },
      (canvas) => confusionPanels(canvas, rivals),
    ),
  ])
}

export function sweeps({ validations: [{ candidates }], settings, cohort }: Results): Figure[] {
  const byAccuracy = cohort.kind === 'classes' && settings.inner.metric === 'accuracy'
  const measure = byAccuracy ? 'Accuracy' : capitalised(metricName(cohort))
  const tuned = [...groupBy(candidates, ({ model }) => model)].flatMap(([model, own]) =>
    own[0].sweeps.map((sweep, place) => ({ model, own, sweep, place })),
  )
  return tuned.map(({ model, own, sweep: { entry, parameter, points }, place }, n) => {
    const values = points.map(({ value }) => value).sort((a, b) => Number(a) - Number(b) || 0)
    const every = Math.ceil(values.length / 8)
    const x = {
      label: `${capitalised(entry)}: ${parameter}`,
      domain: [-0.3, values.length - 0.7] as const,
      ticks: values.map((_, at) => at).filter((at) => at % every === 0),
      format: (at: number) => String(values[at]),
    }
    const pointsOf = ({ sweeps: all }: CandidateResult): { x: number; y: number }[] =>
      all[place].points
        .map((point) => ({
          x: values.indexOf(point.value),
          y: (byAccuracy ? point.accuracy : point.discrimination) ?? NaN,
        }))
        .sort((a, b) => a.x - b.x)
    const draw = (canvas: Canvas): Panel =>
      curveChart(
        canvas,
        { x, y: unitAxis(measure), width: 500, height: 220 },
        own.map((candidate, a) => ({
          name: candidate.name,
          points: pointsOf(candidate),
          interval: 'whiskers',
          ...lookOf(canvas.theme, a),
        })),
      )
    const caption = `Held-out scores of ${model} with the value fixed. They describe its effect only: the value behind the main result was chosen in inner folds.`
    return figure(
      {
        id: `tuning-${n + 1}`,
        title: `${measure} against the ${parameter} of ${entry}`,
        caption,
        section,
      },
      draw,
    )
  })
}

export function samplesByArm({
  validations: [{ arms, overall }],
  cohort,
  settings,
}: Results): Figure[] {
  if (arms.length < 2 || cohort.kind !== 'classes' || cohort.samples.length > maxSamples) return []
  const columns = [...arms, { ...overall, name: 'whole model' }]
  const samples = [...cohort.samples.entries()].sort(
    ([, a], [, b]) => (a.label ?? 0) - (b.label ?? 0),
  )
  const cells = samples.flatMap(([place, { id, label = 0 }], row) =>
    columns.flatMap(({ name, outOfFold }, column) => {
      const probability = outOfFold.scores[place]?.[label]
      const correct = outOfFold.correct[place]
      if (probability === undefined || correct === null) return []
      const text = `${percent(probability)}${correct < 0.5 ? ' ×' : ''}`
      const chance = 1 / cohort.classes.length
      const strength = (probability - chance) / (probability > chance ? 1 - chance : chance)
      return [{ row, column, sample: id, strength, text, tip: `${id}, ${name}: ${text}` }]
    }),
  )
  const rows = samples.map(([, { id, label = 0 }]) =>
    id.endsWith(cohort.classes[label]) ? id : `${id} (${cohort.classes[label]})`,
  )
  const rowHeight = Math.min(14, 820 / rows.length)
  const byMajority = cohort.rows > samples.length && settings.combine.rows === 'majority'
  const noun = sampleNoun(cohort)
  const draw = (canvas: Canvas): Panel =>
    stack(
      canvas,
      matrixChart(canvas, {
        rows,
        columns: columns.map(({ name }) => name),
        cells,
        width: fullWidth,
        rowHeight,
        rowTitle: `${capitalised(noun)}s, by class`,
      }),
      divergingBar(canvas, 'Probability of the observed class', ['0%', '100%']),
    )
  const caption = `The held-out probability of each ${noun}'s observed class${byMajority ? ', which is the share of its rows that were classified correctly' : ''}. The colour changes at chance.${rowHeight >= 11 ? ' A cross marks a wrong prediction.' : ''}`
  return [
    figure({ id: 'samples-by-arm', title: `Each ${noun} under each arm`, caption, section }, draw),
  ]
}

export function sharedFeatures(
  { validations: [{ sharedFeatures: all, arms }] }: Results,
  nameOf: FeatureNamer,
): Figure[] {
  if (all.length === 0) return []
  const shared = all.slice(0, 25)
  const rows = shared.map(({ name }) => nameOf(name))
  const columns = arms.map(({ name }) => name)
  const cells = shared.flatMap((feature, row) =>
    feature.arms.map((arm) => ({ row, column: columns.indexOf(arm), strength: 0.7, text: '•' })),
  )
  const caption = `A dot marks selection in at least half of an arm's folds.${all.length > shared.length ? ` The first ${shared.length} of ${all.length}.` : ''}`
  return [
    figure(
      {
        id: 'shared-features',
        title: 'Features that several arms share',
        caption,
        section: 'features',
      },
      (canvas) =>
        matrixChart(canvas, {
          rows,
          columns,
          cells,
          width: fullWidth,
          rowHeight: 16,
        }),
    ),
  ]
}
