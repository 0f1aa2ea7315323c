import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'
import { type Block, firstPageBlocks } from '../document'
import type { Figure } from '../figures/figure'
import { questionOf } from '../figures/question'
import { referenceText } from '../figures/results/added-value'
import { estimateRow } from '../figures/results/performance'
import { kaplanMeierChart, riskGroupsText } from '../figures/results/survival'
import { metricName } from '../figures/results/wording'
import { summaryFigure } from '../figures/summary'
import { counted, estimateText } from '../figures/text'
import { cautionsOf } from './limits'

function mainFigure(results: Results): Figure {
  const { cohort, validations, reference } = results
  const [{ overall, baselines, riskGroups }] = validations
  // The first baseline is the no-information model. It is already drawn as the dashed line and the
  // diagonal.
  const rivals = baselines.slice(1)
  const compared = reference && reference.variables.length > 0 && cohort.features > 0
  const otherFolds = reference?.validation
    ? ` Both were scored by ${validations[reference.validation].description}.`
    : ''
  return summaryFigure({
    cohort,
    rows: [
      estimateRow('model', overall.scores.discrimination),
      ...(compared
        ? [
            estimateRow('reference plus features', reference.withFeatures),
            estimateRow('reference', reference.alone),
          ]
        : rivals.map(({ name, scores }) => estimateRow(name, scores.discrimination))),
    ],
    rowsCaption: `Held-out patients, with 95% intervals. The dashed line is chance.${compared ? ` ${referenceText(reference)} "Reference plus features" is the model when it is given the same information too.${otherFolds}` : ''}`,
    procedures: [{ ...overall, name: 'model' }, ...rivals],
    curves: riskGroups
      ? { caption: riskGroupsText(cohort), draw: (canvas) => kaplanMeierChart(canvas, riskGroups) }
      : undefined,
  })
}

function meaningText({ cohort, validations: [{ description, overall }] }: Results): string {
  const { scores } = overall
  const meaning =
    scores.kind === 'classes'
      ? `The ${metricName(cohort)} is the chance that the model ranks a case of a class above a case of another class: 0.5 is guessing, and 1 is perfect. The accuracy is ${estimateText(scores.accuracy)}.`
      : 'The C-index is the chance that the model tells which of two patients has the event first: 0.5 is guessing, and 1 is perfect.'
  return `${meaning} The study has ${counted(cohort.patients, 'patient')}, and every score is from patients whom the model had not seen (${description}).`
}

export function firstPage(results: Results, facts: ReportFacts): Block[] {
  return firstPageBlocks({
    question: questionOf(results, facts),
    verdict: results.verdict,
    explanation: meaningText(results),
    figure: mainFigure(results),
    cautions: cautionsOf(results, facts),
  })
}
