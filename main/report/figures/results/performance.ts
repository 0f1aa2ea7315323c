import type { Estimate, Results } from '../../../contract/results'
import { heldOutClass } from '../../../engine/validation/scoring/predicted-class'
import { extent, unitAxis } from '../charts/axes'
import { histogramChart } from '../charts/histogram'
import { stripChart, stripKey, thinningNote } from '../charts/points'
import { type Row, rowChart } from '../charts/rows'
import type { Canvas, Figure } from '../figure'
import { figure, multiples, multipleWidth, type Panel, stack } from '../panel'
import { capitalised, counted, estimateText, fixed, listed, pClause } from '../text'
import { rocAveraging, scoreFigures } from './scores'
import { metricName, outcomeGroups, sampleNoun } from './wording'

export const estimateRow = (name: string, estimate: Estimate): Row => ({
  name,
  ...estimate,
  text: estimateText(estimate),
})

export function scoreChart(
  canvas: Canvas,
  { cohort }: { cohort: Parameters<typeof metricName>[0] },
  rows: readonly Row[],
  mark: 'bar' | 'point' = 'point',
): Panel {
  // A bar must start at 0. Points need only room for chance and for the lowest interval.
  const lowest = Math.min(
    0.4,
    ...rows.map(({ value = 1, low = value }) => low).filter(Number.isFinite),
  )
  const start = mark === 'bar' ? 0 : Math.max(0, Math.floor(10 * lowest) / 10)
  const label = capitalised(metricName(cohort))
  const x = start > 0 ? { label, domain: [start, 1] as const } : unitAxis(label)
  return rowChart(canvas, { mark, x, neutral: 0.5 }, rows)
}

export function headline(results: Results): Figure[] {
  const draw = (canvas: Canvas): Panel => {
    const rows = results.validations.flatMap(({ description, overall, baselines }) => [
      { name: capitalised(description) },
      estimateRow('model', overall.scores.discrimination),
      ...baselines.map(({ name, scores }) => ({
        ...estimateRow(name, scores.discrimination),
        colour: canvas.theme.muted,
      })),
    ])
    return scoreChart(canvas, results, rows)
  }
  const caption =
    'All are scored on the same held-out patients, with 95% intervals. The model is the whole procedure, including any choice or vote among arms and learners. The dashed line is chance.'
  return [
    figure(
      {
        id: 'discrimination',
        title: 'The model against its baselines',
        caption,
        section: 'performance',
      },
      draw,
    ),
  ]
}

export function heldOutScores(results: Results): Figure[] {
  const [{ overall, baselines, description }] = results.validations
  // The first baseline is the no-information model. It is the diagonal, so it is not drawn again.
  const figures = scoreFigures(
    { ...overall, name: 'model' },
    baselines.slice(1),
    `Held-out predictions (${description}).`,
  )
  return figures.map((figure) =>
    figure.id === 'roc'
      ? { ...figure, caption: figure.caption + rocAveraging([overall, ...baselines.slice(1)]) }
      : figure,
  )
}

export function probabilities({ cohort, validations: [{ overall }] }: Results): Figure[] {
  if (cohort.kind !== 'classes' || cohort.classes.length > 6) return []
  const { groups, samples } = outcomeGroups(cohort)
  const { scores } = overall.outOfFold
  const shown = [...groups.entries()].slice(groups.length === 2 ? 1 : 0)
  const draw = (canvas: Canvas): Panel => {
    const charts = multiples(canvas, shown, ([label, name], width) => {
      const data = samples.map((sample, n) => {
        const own = scores[n]
        return {
          ...sample,
          tip: `${sample.name}: predicted ${groups[heldOutClass(overall.outOfFold, n)]}`,
          value: own?.[label] ?? NaN,
        }
      })
      const y = { ...unitAxis(`Probability of ${name}`), domain: [-0.03, 1.03] as const }
      return stripChart(canvas, { y, groups, width, title: 'Observed class' }, data)
    })
    return stack(
      canvas,
      charts,
      ...stripKey(canvas, groups, multipleWidth(shown.length), charts.width),
    )
  }
  const noun = sampleNoun(cohort)
  const caption = `One mark for each ${noun}, predicted while held out and averaged over any repeats. Boxes are medians and quartiles.${thinningNote(samples.length)}`
  return [
    figure(
      {
        id: 'probabilities',
        title: `Class probabilities of each ${noun}`,
        caption,
        section: 'performance',
      },
      draw,
    ),
  ]
}

export function subgroups(results: Results): Figure[] {
  const rows = results.subgroups.flatMap(
    ({ variable, level, cohort, wholeCohortModel, validation }) => {
      const own = [
        ...(wholeCohortModel ? [estimateRow('trained on all', wholeCohortModel)] : []),
        ...(validation
          ? [estimateRow('trained on the subgroup', validation.overall.scores.discrimination)]
          : []),
        ...(validation && validation.arms.length > 1 ? validation.arms : []).map(
          ({ name, scores }) => estimateRow(`${name}, on the subgroup`, scores.discrimination),
        ),
      ]
      return own.length > 0
        ? [{ name: `${variable} = ${level} (n = ${cohort.patients})` }, ...own]
        : []
    },
  )
  if (rows.length === 0) return []
  const caption = 'Held-out patients of each subgroup, with 95% intervals.'
  return [
    figure({ id: 'subgroups', title: 'Subgroups', caption, section: 'performance' }, (canvas) =>
      scoreChart(canvas, results, rows.slice(0, 48)),
    ),
  ]
}

export function permutationTest({ permutationTest: test, cohort, reference }: Results): Figure[] {
  if (!test) return []
  const caption = `The whole analysis, repeated on ${counted(test.permuted.length, 'shuffle')} of the outcome: ${pClause(test.p)}.${reference?.variables.length ? ` The model is the reference plus the features, and the reference's variables (${listed(reference.variables)}) stayed with the outcome.` : ''}`
  const draw = (canvas: Canvas): Panel =>
    histogramChart(canvas, {
      values: test.permuted,
      x: {
        label: capitalised(metricName(cohort)),
        domain: extent([test.observed, ...test.permuted]),
      },
      countLabel: 'Shuffles',
      marked: { name: `observed: ${fixed(test.observed)}`, value: test.observed },
    })
  return [
    figure(
      { id: 'permutation-test', title: 'Permutation test', caption, section: 'performance' },
      draw,
    ),
  ]
}

export function audit(results: Results): Figure[] {
  if (!results.audit) return []
  const { honest, biased, description } = results.audit
  const draw = (canvas: Canvas): Panel =>
    scoreChart(
      canvas,
      results,
      [
        { name: 'honest: selected within folds', value: honest, text: fixed(honest) },
        {
          name: 'biased: selected on all patients',
          value: biased,
          text: fixed(biased),
          colour: canvas.theme.series[1],
        },
      ],
      'bar',
    )
  return [
    figure(
      {
        id: 'optimism-audit',
        title: 'Optimism audit',
        caption: description,
        section: 'performance',
      },
      draw,
    ),
  ]
}
