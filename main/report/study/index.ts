import { hasOlderMethod, olderMethodNotice } from '../../contract/out-of-date'
import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'
import { type Block, exhibitsOf, type Part, type ReportDocument } from '../document'
import { runExhibits } from '../figures'
import { type Section, sections } from '../figures/figure'
import { candidateName, metricName } from '../figures/results/wording'
import { counted, estimateText, listed } from '../figures/text'
import { checklists, type Cite } from './checklists'
import { imageMethods } from './image-methods'
import { modelMethods, outcomeText, variantCount } from './model-methods'
import {
  blocksIn,
  frontOf,
  missingBlocks,
  provenance,
  readingBlocks,
  researchOnly,
} from './shared-parts'

/** Limits has them all. */
const mostCautions = 3

function triedText(results: Results, { run }: ReportFacts): string {
  const variants = variantCount(results)
  const within =
    variants === 1
      ? 'This analysis tried one pipeline.'
      : `This analysis tried ${variants} combinations of arm, model and tuned value, and the headline allows for that.`
  if (!run)
    return `${within} Gyrus keeps no count of other analyses of a table: the author must report them.`
  return run.configurations === 1
    ? `${within} It is the only configuration of a study that the workspace holds for this cohort.`
    : `${within} The workspace held ${run.configurations} configurations of a study for this cohort, this one included. The headline does not allow for picking among them.`
}

function answerBlocks(results: Results, facts: ReportFacts): Block[] {
  const { cohort, validations, verdict, warnings } = results
  const [{ description, overall }] = validations
  const { scores } = overall
  const meaning =
    scores.kind === 'classes'
      ? `The ${metricName(cohort)} is the chance of ranking a case of a class above a case outside it: 0.5 is guessing, and 1 is perfect. The accuracy is ${estimateText(scores.accuracy)}.`
      : 'The C-index is the chance of telling which of two patients has the event first: 0.5 is guessing, and 1 is perfect.'
  const target = facts.target
    ? `"${facts.target}"`
    : cohort.kind === 'classes'
      ? 'the class'
      : 'survival'
  return [
    { subheading: 'Question' },
    facts.question || `Do the features of ${facts.source} predict ${target}?`,
    { subheading: 'Answer' },
    verdict,
    `${meaning} These figures are from ${counted(cohort.patients, 'patient')}, each predicted by models that had not seen them (${description}).`,
    triedText(results, facts),
    ...(warnings.length > 0
      ? [{ subheading: 'Cautions' }, { list: warnings.slice(0, mostCautions) }]
      : []),
  ]
}

function limitsOf(results: Results, { run }: ReportFacts): string[] {
  const { cohort, validations, warnings, baselines, fits } = results
  const bySite = validations.some(({ scheme }) => scheme === 'leave-one-site-out')
  const flagged = new Set(
    run?.account.quality.filter(({ concern }) => concern >= 1).map(({ subject }) => subject),
  ).size
  const drifting = fits
    .filter(({ inFinalModel }) => inFinalModel)
    .flatMap((fit) =>
      fit.proportionalHazards
        .filter(({ p }) => p < 0.05)
        .map(({ name }) => `${name} in ${candidateName(results, fit)}`),
    )
  return [
    ...warnings,
    `Validation was internal${bySite ? ', although whole sites were held out' : ''}. Scanners, protocols and outlines differ between hospitals, so the model may do worse elsewhere.`,
    'The intervals allow for the patients who happened to be in this cohort, but not for other hospitals or for other analyses that were tried.',
    !baselines.some(({ name }) => name.startsWith('clinical')) &&
      'No clinical variable was compared, so the features may only repeat what the clinic already knows.',
    cohort.features > cohort.patients &&
      `There are more features (${cohort.features}) than patients (${cohort.patients}), so another cohort might select quite different ones.`,
    drifting.length > 0 &&
      `The hazard ratio seems to change with time (p < 0.05) for ${listed(drifting)}.`,
    flagged > 0 &&
      `Quality checks call for a review of ${counted(flagged, 'exam')}, which stayed in the analysis.`,
    researchOnly,
  ].filter((limit) => typeof limit === 'string')
}

/** The report of a run, or of training on a table. */
export function studyReport(results: Results, facts: ReportFacts): ReportDocument {
  const { run } = facts
  const exhibits = runExhibits(results, facts)
  const part = (section: Section, ...more: Block[]): Part => ({
    heading: sections[section],
    blocks: [...blocksIn(exhibits, section), ...more],
  })
  const parts: Part[] = [
    { heading: 'In brief', blocks: answerBlocks(results, facts) },
    part('cohort', ...readingBlocks(facts)),
    {
      heading: 'Methods',
      blocks: [
        { subheading: 'Outcome' },
        outcomeText(results, facts),
        ...(run && run.account.exams > 0 ? imageMethods(run) : []),
        ...modelMethods(results, facts),
      ],
    },
    part('performance'),
    part('comparison'),
    part('features'),
    part('images'),
    part('quality', ...missingBlocks(facts)),
    { heading: 'Limits', blocks: [{ list: limitsOf(results, facts) }] },
    { heading: 'Versions, seed and hashes', blocks: [provenance(facts, results.seed)] },
  ]
  const report = {
    ...frontOf(facts),
    outOfDate: facts.outOfDate ?? (hasOlderMethod(results) ? [olderMethodNotice] : []),
    parts,
  }
  const numbered = exhibitsOf(report)
  const cite: Cite = (...ids) => {
    const named = [
      ...numbered.figures.flatMap(({ id }, n) => (ids.includes(id) ? `Figure ${n + 1}` : [])),
      ...numbered.tables.flatMap(({ id }, n) => (ids.includes(id) ? `Table ${n + 1}` : [])),
    ]
    return named.length > 0 ? `${listed(named)}.` : ''
  }
  return {
    ...report,
    parts: [
      ...parts,
      { heading: 'Reporting checklists', blocks: checklists(results, facts, cite) },
    ],
  }
}
