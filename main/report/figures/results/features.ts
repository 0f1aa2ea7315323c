import type { FitDescription, Results } from '../../../contract/results'
import { extent, unitAxis } from '../charts/axes'
import { groupLegend, scatterChart, thinningNote } from '../charts/points'
import { type Row, rowChart } from '../charts/rows'
import type { FeatureNamer } from '../feature-names'
import type { Canvas, Figure } from '../figure'
import { figure, multiples, type Panel, stack } from '../panel'
import { commonFormat, fixed, percent } from '../text'
import { ratioChart, ratioRow } from './survival'
import { candidateName, fitOfEachModel, metricName, outcomeGroups, sampleNoun } from './wording'

type Explanation = FitDescription['explanation']

const section = 'features'
const maxRows = 20
const maxFits = 3

export const describesOnly =
  'The model was fitted to all patients, so this describes it and does not show how well it performs.'

const firstOf = (count: number, order: string): string =>
  count > maxRows ? ` The ${maxRows} ${order} of ${count}.` : ''

function bars(canvas: Canvas, label: string, rows: readonly Row[]): Panel {
  const domain = extent([0, ...rows.map(({ value = 0 }) => value)])
  const format = commonFormat(rows.flatMap(({ value }) => value ?? []))
  const shown = rows.map((row) => ({
    text: row.value === undefined ? undefined : format(row.value),
    colour: canvas.theme.series[(row.value ?? 0) < 0 ? 1 : 0],
    ...row,
  }))
  return rowChart(canvas, { mark: 'bar', x: { label, domain } }, shown)
}

export function stability(results: Results, nameOf: FeatureNamer): Figure[] {
  const offered = new Map(results.arms.map(({ name, features }) => [name, features]))
  const selecting = results.validations[0].candidates
    .filter(
      ({ arm, stability: own }) =>
        own.features.length > 0 && own.meanSelected < (offered.get(arm) ?? 0),
    )
    .sort((a, b) => b.chosen - a.chosen)
  // Models that share a selector select the same features.
  const distinct = new Map(
    selecting.toReversed().map((candidate) => [JSON.stringify(candidate.stability), candidate]),
  )
  return selecting
    .filter((candidate) => distinct.get(JSON.stringify(candidate.stability)) === candidate)
    .slice(0, 2)
    .map((candidate, n) => {
      const { features, index, meanSelected } = candidate.stability
      const rows = features
        .slice(0, maxRows)
        .map(({ name, share }) => ({ name: nameOf(name), value: share, text: percent(share) }))
      const agreement =
        index === null
          ? ''
          : ` Nogueira's stability index is ${fixed(index)}, where 1 is full agreement between folds and 0 is chance.`
      const caption = `The features selected most often. A fold selected ${fixed(meanSelected, 1)} on average.${agreement}`
      const x = { ...unitAxis('Folds that selected the feature'), format: percent }
      const title = `Stability of selection: ${candidateName(results, candidate)}`
      return figure({ id: `stability-${n + 1}`, title, caption, section }, (canvas) =>
        rowChart(canvas, { mark: 'bar', x }, rows),
      )
    })
}

export function importance(results: Results, nameOf: FeatureNamer): Figure[] {
  const largest = results.importance.reduce((most, { drop }) => Math.max(most, Math.abs(drop)), 0)
  // A bar under this share of the longest would be too thin to see.
  const all = results.importance.filter(({ drop }) => Math.abs(drop) > largest / 200)
  if (all.length === 0) return []
  const rows = all.slice(0, maxRows).map(({ name, drop }) => ({ name: nameOf(name), value: drop }))
  const caption = `How far the held-out score falls when a feature's values are shuffled among the patients. Correlated features can replace each other, so each may seem to matter little. Each fold tests at most the 30 features that its model relies on most. Features with almost no effect are left out.${all.length > maxRows ? ` These are the ${maxRows} highest.` : ''}`
  return [
    figure({ id: 'importance', title: 'Permutation importance', caption, section }, (canvas) =>
      bars(canvas, `Fall in ${metricName(results.cohort)}`, rows),
    ),
  ]
}

/** The fit whose PCA-VIP ranking has the most features. */
export function widestRanking({
  fits,
}: Results): { fit: FitDescription; ranking: FitDescription['rankings'][number] } | undefined {
  return fits
    .flatMap((fit) =>
      fit.rankings
        .filter(({ selector }) => selector === 'pca-vip')
        .map((ranking) => ({ fit, ranking })),
    )
    .sort((a, b) => (b.ranking.features.at(-1)?.rank ?? 0) - (a.ranking.features.at(-1)?.rank ?? 0))
    .at(0)
}

export function ranking(results: Results, nameOf: FeatureNamer): Figure[] {
  const found = widestRanking(results)
  if (!found) return []
  const { features, groups } = found.ranking
  const all = features.map(({ name, rank, score }) => ({
    name: nameOf(name),
    value: score,
    text: `${fixed(score)}, rank ${rank}`,
  }))
  const rows =
    all.length > maxRows
      ? [{ name: 'Best' }, ...all.slice(0, maxRows - 5), { name: 'Worst' }, ...all.slice(-5)]
      : all
  const caption = `Importance in projection on the principal components. Its squares average 1. ${describesOnly}`
  const title = `PCA-VIP ranking: ${candidateName(results, found.fit)}`
  const figures = [
    figure({ id: 'ranking', title, caption, section }, (canvas) =>
      bars(canvas, 'PCA-VIP score', rows),
    ),
  ]
  if (groups.length < 2) return figures
  const metric = metricName(results.cohort)
  const groupRows = groups.map(({ name, score }) => {
    const arm = results.validations[0].arms.find((arm) => arm.name === name)
    const held = arm?.spread
      ? `${fixed(arm.spread.mean)} ± ${fixed(arm.spread.sd)}`
      : fixed(arm?.scores.discrimination.value ?? NaN)
    return { name, value: score, text: `${fixed(score, 1)}; ${metric} ${held}` }
  })
  const groupCaption = `The root of the summed squared scores of each arm's features, from one ranking of all. Beside it is that arm's held-out ${metric}: its mean ± SD over repeats.`
  return [
    ...figures,
    figure(
      { id: 'arm-scores', title: 'PCA-VIP score of each arm', caption: groupCaption, section },
      (canvas) => bars(canvas, 'Combined PCA-VIP score', groupRows),
    ),
  ]
}

/**
 * The first few models whose explanation passes `hasTerms`, and then the signature if it passes.
 */
function explained(
  results: Results,
  hasTerms: (explanation: Explanation) => boolean,
): { name: string; explanation: Explanation }[] {
  const { signature } = results
  const models = fitOfEachModel(results)
    .filter(({ explanation }) => hasTerms(explanation))
    .slice(0, maxFits)
    .map((fit) => ({ name: candidateName(results, fit), explanation: fit.explanation }))
  return signature && signature.features.length > 0 && hasTerms(signature.explanation)
    ? [...models, { name: 'sparse signature', explanation: signature.explanation }]
    : models
}

export function weights(results: Results, nameOf: FeatureNamer): Figure[] {
  const linear = explained(results, (own) =>
    (own.weights ?? []).some(({ terms }) => terms.some(({ perSd }) => perSd !== 0)),
  )
  return linear.map(({ name: model, explanation }, n) => {
    const equations = (explanation.weights ?? []).slice(0, 6)
    const each = Math.floor(24 / equations.length)
    const isCut = equations.some(
      ({ terms }) => terms.filter(({ perSd }) => perSd !== 0).length > each,
    )
    const rows = equations.flatMap(({ class: name, versus, terms }) => [
      { name: `${name} against ${versus ?? 'the rest'}` },
      ...terms
        .filter(({ perSd }) => perSd !== 0)
        .sort((a, b) => Math.abs(b.perSd) - Math.abs(a.perSd))
        .slice(0, each)
        .map((term) => ({ name: nameOf(term.name), value: term.perSd })),
    ])
    const caption = `${isCut ? `The ${each} largest weights of each equation. ` : ''}A positive weight favours the class named first. ${describesOnly}`
    return figure(
      {
        id: `weights-${n + 1}`,
        title: `Weights: ${model}`,
        caption,
        section,
      },
      (canvas) => bars(canvas, 'Weight for one standard deviation', rows),
    )
  })
}

export function fittedRatios(results: Results, nameOf: FeatureNamer): Figure[] {
  const termsOf = ({ hazardRatios = [] }: Explanation): typeof hazardRatios =>
    hazardRatios.filter(({ ratio }) => ratio !== 1)
  return explained(results, (own) => termsOf(own).length > 0).map(
    ({ name: model, explanation }, n) => {
      const terms = termsOf(explanation)
      const rows = terms
        .toSorted((a, b) => Math.abs(Math.log(b.ratio)) - Math.abs(Math.log(a.ratio)))
        .slice(0, maxRows)
        .map(({ name, perLabel, ratio: value, low, high, p }): Row => {
          // A level of a category is named variable=level, and has no unit.
          const term =
            perLabel === 'sd'
              ? `${nameOf(name)} (per SD)`
              : name.includes('=')
                ? nameOf(name)
                : `${nameOf(name)} (per unit)`
          return low === undefined || high === undefined || p === undefined
            ? { name: term, value, text: fixed(value) }
            : ratioRow(term, { value, low, high }, p)
        })
      const intervals =
        terms[0].low === undefined
          ? 'The ratios have no intervals, which a penalty or a selection of features would make misleading.'
          : "With Wald's 95% intervals."
      const caption = `${intervals}${firstOf(terms.length, 'strongest')} ${describesOnly}`
      return figure(
        {
          id: `fitted-hazard-ratios-${n + 1}`,
          title: `Hazard ratios of the fitted model: ${model}`,
          caption,
          section,
        },
        (canvas) => ratioChart(canvas, rows),
      )
    },
  )
}

export function featurePairs(results: Results, nameOf: FeatureNamer): Figure[] {
  const { featureValues: all, importance: drops, signature, cohort } = results
  // Older results list features even where nothing ranked them.
  if (drops.length === 0 && !signature) return []
  const dropOf = new Map(drops.map(({ name, drop }) => [name, drop]))
  const featureValues = all
    .toSorted((a, b) => (dropOf.get(b.name) ?? 0) - (dropOf.get(a.name) ?? 0))
    .slice(0, 4)
    .map(({ name, values }) => ({ name: nameOf(name), values }))
  const pairs = [0, 2]
    .map((first) => featureValues.slice(first, first + 2))
    .filter(({ length }) => length === 2)
  if (pairs.length === 0) return []
  const { groups, samples } = outcomeGroups(cohort)
  const draw = (canvas: Canvas): Panel => {
    const charts = multiples(canvas, pairs, ([x, y], width) => {
      const data = samples.map((sample, n) => ({
        ...sample,
        x: x.values[n] ?? NaN,
        y: y.values[n] ?? NaN,
      }))
      return scatterChart(canvas, [x.name, y.name], data, width)
    })
    return stack(canvas, charts, groupLegend(canvas, groups, charts.width))
  }
  const caption = `One mark for each ${sampleNoun(cohort)}. These features were picked for their link with the outcome, so they separate the groups better here than they would in new patients.${thinningNote(samples.length)}`
  return [
    figure(
      { id: 'feature-pairs', title: 'Leading features, two at a time', caption, section },
      draw,
    ),
  ]
}
