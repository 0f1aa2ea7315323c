import { hasOlderMethod, olderMethodNotice } from '../../rules/out-of-date'
import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'
import { checklists } from '../checklists'
import type { Cite } from '../checklists/items'
import { type Block, exhibitsOf, type Part, type ReportDocument, reworded } from '../document'
import { runExhibits } from '../figures'
import { withFeatureNames } from '../figures/feature-names'
import { type Exhibit, type Section, sections } from '../figures/figure'
import { listed } from '../figures/text'
import { firstPage } from './first-page'
import { furtherMethods } from './further-methods'
import { imageMethods } from './image-methods'
import { limitBlocks } from './limits'
import { modelMethods, outcomeText } from './model-methods'
import { frontOf, missingBlocks, provenance, readingBlocks } from './shared-parts'
import { hasId, namesPart, sectionBlocks } from './topics'

function citing(report: ReportDocument): Cite {
  const { figures, tables } = exhibitsOf(report)
  return (...ids) => {
    const numbered = (kind: string, exhibits: readonly Exhibit[]): string[] => {
      const numbers = exhibits.flatMap((exhibit, n) => (hasId(exhibit, ids) ? String(n + 1) : []))
      return numbers.length > 0
        ? [`${kind}${numbers.length > 1 ? 's' : ''} ${listed(numbers)}.`]
        : []
    }
    return [...numbered('Figure', figures), ...numbered('Table', tables)].join(' ')
  }
}

/** The report of a run, or of training on a table. */
export function studyReport(results: Results, facts: ReportFacts): ReportDocument {
  const { run } = facts
  const { nameOf, ...exhibits } = runExhibits(results, facts)
  const named = (blocks: readonly Block[]): Block[] =>
    blocks.map((block) => reworded(block, (text) => withFeatureNames(text, nameOf)))
  const part = (section: Section, ...more: Block[]): Part => ({
    heading: sections[section],
    blocks: [...sectionBlocks(exhibits, section), ...more],
  })
  const methods = [
    { subheading: 'Outcome' },
    outcomeText(results, facts),
    ...(run && run.account.exams > 0 ? imageMethods(run) : []),
    ...named([...modelMethods(results, facts), ...furtherMethods(results)]),
  ]
  const body: ReportDocument = {
    ...frontOf(facts),
    outOfDate: facts.outOfDate ?? (hasOlderMethod(results) ? [olderMethodNotice] : []),
    firstPage: named(firstPage(results, facts)),
    parts: [
      part('cohort', ...readingBlocks(facts)),
      { heading: 'Methods', blocks: methods },
      part('performance'),
      part('comparison'),
      part('features'),
      part('images'),
      part('quality', ...missingBlocks(facts)),
      { heading: 'Limits', blocks: named(limitBlocks(results, facts)) },
    ],
  }
  const appendices = [
    { heading: 'Versions, seed and hashes', blocks: [provenance(facts, results.seed)] },
    { heading: 'Reporting checklists', blocks: checklists({ results, facts, cite: citing(body) }) },
    namesPart(exhibits.tables),
  ]
  return { ...body, parts: [...body.parts, ...appendices] }
}
