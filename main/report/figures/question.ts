import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'
import { placeTitle } from '../../engine/naming/places'
import { allSequences, readsScans } from '../../engine/study/protocol'
import { namesInWords } from '../../engine/validation/inference/verdict'
import { listed } from './text'

/** With more classes than this, the question does not list them. */
const maxClasses = 4

/** An endpoint as it is said in a sentence: "overall" is "overall survival". */
export function endpointName(endpoint: string | null): string {
  if (!endpoint) return 'survival'
  const name = endpoint.replaceAll('_', ' ')
  if (/^os$/i.test(name)) return 'overall survival'
  if (/^pfs$/i.test(name)) return 'progression-free survival'
  if (/survival|^time to/i.test(name)) return name
  return /(^overall|free|specific)$/i.test(name) ? `${name} survival` : `the endpoint "${endpoint}"`
}

function predictorsOf({ run }: ReportFacts): string {
  if (!run || run.account.exams === 0) return 'the features'
  if (!readsScans(run.recipe)) return 'measurements of the tumour'
  const sequences = allSequences(run.recipe).map(placeTitle)
  return `radiomic features${sequences.length > 0 ? ` of ${listed(sequences)}` : ''}`
}

function taskOf({ cohort, survivalCut }: Results, { target, run }: ReportFacts): string {
  const { kind, classes } = cohort
  if (kind === 'survival') return `predict ${endpointName(target)}`
  if (survivalCut)
    return `predict ${endpointName(target)} at ${Math.round(survivalCut.cutDays)} days`
  const named = classes.length <= maxClasses
  if (run?.outcome?.use === 'labels')
    return `distinguish ${named ? listed(classes) : 'the regions of a tumour'}`
  const choices = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(classes)
  return `predict ${target ?? 'the outcome'}${named ? ` (${choices})` : ''}`
}

/** The study's question. If it has none, a question is written from its task. */
export function questionOf(results: Results, facts: ReportFacts): string {
  if (facts.question) return facts.question
  const { cohort, reference } = results
  const task = taskOf(results, facts)
  if (cohort.features === 0) return `Can ${namesInWords(cohort.covariates)} ${task}?`
  const known = reference?.variables ?? cohort.covariates
  return known.length > 0
    ? `Do ${predictorsOf(facts)} help to ${task}, beyond what is known from ${namesInWords(known)}?`
    : `Can ${predictorsOf(facts)} ${task}?`
}
