import type { Study, StudyOutcome } from '../contract/study'

/** Changes a study's outcome, and replaces its question, which described the old outcome. */
export function changeOutcome(study: Study, outcome: StudyOutcome | undefined): Study {
  const { outcome: before } = study
  if (!outcome) return { ...study, outcome, question: before ? '' : study.question }
  if (outcome.use === 'survival')
    return { ...study, outcome, question: before?.use === 'survival' ? study.question : '' }
  const analysis = { ...study.analysis, survivalCut: undefined }
  if (outcome.use === 'classes')
    return { ...study, outcome, analysis, question: `Can this method predict ${outcome.variable}?` }
  if (before?.use === 'labels') return study
  const standsInFor = before?.use === 'classes' ? before.variable : before?.use
  const question = `Can this method tell the regions of a tumour apart? They stand in for ${standsInFor ?? 'the classes'}.`
  return { ...study, outcome: { ...outcome, standsInFor }, analysis, question }
}

/** Reads the short name of an outcome: a variable, `survival`, `survival:ENDPOINT` or `labels`. */
export function outcomeNamed(text: string): StudyOutcome {
  const [use, endpoint] = text.split(':')
  if (use === 'survival') return { use, endpoint }
  return use === 'labels' ? { use, labels: [] } : { use: 'classes', variable: text, classes: [] }
}
