import type { Description } from '../../contract/description'
import type { ReportFacts } from '../../contract/report'
import type { Block, ReportDocument } from '../document'
import { descriptionExhibits, notJudged } from '../figures/description'
import type { Section } from '../figures/figure'
import { imageMethods } from './image-methods'
import { frontOf, missingBlocks, provenance, readingBlocks, researchOnly } from './shared-parts'
import { namesPart, sectionBlocks } from './topics'

/** The report of a run with no outcome. */
export function descriptiveReport(facts: ReportFacts, description: Description): ReportDocument {
  const { question, run } = facts
  const exhibits = descriptionExhibits(facts, description)
  const shown = (section: Section): Block[] => sectionBlocks(exhibits, section)
  const isPlaced = run?.plates.some(({ kind }) => kind === 'frequency')
  const limits = [
    'Every value describes the masks that were given. An error in a mask is an error here.',
    isPlaced &&
      "The atlas is one healthy adult's head, labelled by a model and fitted by an affine transform. It does not follow tissue that a tumour has pushed aside, so boundaries and distances can be wrong by several millimetres.",
    description.responses.length > 0 && `${notJudged} Each patient's first exam is the baseline.`,
    researchOnly,
  ].filter((limit) => typeof limit === 'string')
  return {
    ...frontOf(facts),
    outOfDate: facts.outOfDate,
    parts: [
      { heading: 'In brief', blocks: [...(question ? [question] : []), description.summary] },
      { heading: 'Patients', blocks: [...shown('cohort'), ...readingBlocks(facts)] },
      { heading: 'Measurements', blocks: shown('features') },
      { heading: 'Place', blocks: shown('images') },
      { heading: 'Response', blocks: shown('performance') },
      { heading: 'Methods', blocks: run && run.account.exams > 0 ? imageMethods(run) : [] },
      { heading: 'Quality review', blocks: [...shown('quality'), ...missingBlocks(facts)] },
      { heading: 'Limits', blocks: [{ list: limits }] },
      { heading: 'Versions and hashes', blocks: [provenance(facts)] },
      namesPart(exhibits.tables),
    ],
  }
}
