import type { ReportFacts } from '../../contract/report'
import { countedNoteText } from '../../rules/exam-notes'
import type { Block, ReportDocument } from '../document'

// What the report of a model and that of a run with no outcome have in common.

export const researchOnly =
  'Gyrus is for research. It is not a medical device, and nothing here is a diagnosis.'

function noticesOf({ synthetic, run, modelNotice }: ReportFacts): string[] {
  const standIn = run?.outcome?.use === 'labels' && run.outcome.standsInFor
  return [
    synthetic &&
      'This cohort is synthetic. Gyrus generated its scans and outcomes, so the figures below say nothing about real patients.',
    standIn &&
      `Tumour regions stand in for the real outcome (${standIn}). The figures below show only that the method runs: they do not answer its question.`,
    modelNotice,
  ].filter((notice) => typeof notice === 'string')
}

export function frontOf(
  facts: ReportFacts,
): Pick<ReportDocument, 'title' | 'subtitle' | 'notices' | 'synthetic'> {
  const { name, source, createdAt, run, synthetic } = facts
  return {
    title: name,
    subtitle: `${run ? `Run ${run.id} on the cohort` : 'Trained on'} "${source}", ${createdAt.slice(0, 10)}. For research, not for diagnosis.`,
    notices: noticesOf(facts),
    synthetic,
  }
}

export function readingBlocks({ notes }: ReportFacts): Block[] {
  return notes.length > 0 ? [{ subheading: 'How the data were read' }, { list: notes }] : []
}

export function missingBlocks({ run }: ReportFacts): Block[] {
  const list = (run?.account.missing ?? [])
    .slice(0, 20)
    .map((note) => countedNoteText(note, run?.account.exams ?? 0))
  return list.length > 0 ? [{ subheading: 'Why some values are missing' }, { list }] : []
}

export function provenance(facts: ReportFacts, seed?: number): Block {
  const { versions, hashes, createdAt, run } = facts
  return {
    table: {
      id: 'provenance',
      title: 'What is needed to repeat this',
      caption: run
        ? `"gyrus runs repeat ${run.id}" carries out the stored run again.`
        : 'The same table, options and seed give the same numbers.',
      section: 'quality',
      columns: [
        ['Item', 'text'],
        ['Value', 'text'],
      ],
      rows: [
        ...versions,
        ['Time (UTC)', createdAt],
        ...(seed === undefined ? [] : [['Seed', String(seed)]]),
        ...hashes,
      ],
    },
  }
}
