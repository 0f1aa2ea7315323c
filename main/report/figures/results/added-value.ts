import type {
  GroupScores,
  ReferenceComparison,
  Results,
  SiteScores,
} from '../../../contract/results'
import type { Row } from '../charts/rows'
import type { Canvas, Figure } from '../figure'
import { figure, type Panel } from '../panel'
import { differenceText, listed, pClause } from '../text'
import { estimateRow, scoreChart } from './performance'

const section = 'performance'
/** The figure's limit. The table lists all groups. */
const maxGroups = 40

export const referenceText = ({ variables }: Pick<ReferenceComparison, 'variables'>): string =>
  `The reference model is a regression on ${listed(variables)}.`

export function addedValue(results: Results): Figure[] {
  const { reference, validations, cohort } = results
  if (!reference || reference.variables.length === 0 || cohort.features === 0) return []
  const { alone, withFeatures, gain, validation } = reference
  const caption = `${referenceText(reference)} Both are scored on the same held-out patients (${validations[validation].description}), with 95% intervals. The gain is ${differenceText(gain.difference)}, ${pClause(gain.p)}. The dashed line is chance.`
  const draw = (canvas: Canvas): Panel =>
    scoreChart(canvas, results, [
      { ...estimateRow('reference', alone), colour: canvas.theme.muted },
      estimateRow('reference plus features', withFeatures),
    ])
  return [figure({ id: 'added-value', title: 'What the features add', caption, section }, draw)]
}

/** A group with no comparable pair has no discrimination score, so its row shows text instead. */
export function groupRow({ name, patients, samples, discrimination, errors }: GroupScores): Row {
  const label = `${name} (n = ${patients})`
  if (discrimination) return estimateRow(label, discrimination)
  return {
    name: label,
    value: NaN,
    text: errors === null ? 'no pair to rank' : `${errors} of ${samples} wrong`,
  }
}

export function siteRows(canvas: Canvas, { within, each }: SiteScores): Row[] {
  return [
    ...(within ? [estimateRow('within sites', within)] : []),
    ...each.slice(0, maxGroups).map((site) => ({ ...groupRow(site), colour: canvas.theme.muted })),
  ]
}

export function sites(results: Results): Figure[] {
  const {
    sites: own,
    description,
    overall,
  } = results.validations[results.reference?.validation ?? 0]
  if (!own || own.each.length < 2) return []
  const caption = `Held-out patients (${description}), with 95% intervals. "Within sites" ranks only patients of the same site against each other, so a difference between sites cannot raise it.`
  const draw = (canvas: Canvas): Panel =>
    scoreChart(canvas, results, [
      estimateRow('all patients', overall.scores.discrimination),
      ...siteRows(canvas, own),
    ])
  return [figure({ id: 'sites', title: 'The model within each site', caption, section }, draw)]
}
