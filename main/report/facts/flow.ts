import { groupBy } from '../../rules/group-by'
import type { FlowStage } from '../../contract/report'
import type { Results } from '../../contract/results'
import type { Exclusion, RunPlan } from '../../contract/run'

const lost = (reason: string, patients: number): FlowStage['excluded'] =>
  patients > 0 ? [{ reason, patients }] : []

const personOf = ({ patient, person = patient }: Exclusion): string => person

/** The stages up to the plan: everyone in the source, and those whom the study can use. */
export function plannedFlow(
  { cases, exclusions }: Pick<RunPlan, 'cases' | 'exclusions'>,
  source: string,
): FlowStage[] {
  const planned = new Set(cases.map(({ patient }) => patient))
  // A patient may lose one exam and keep another, or be left out for several reasons.
  const left = [
    ...groupBy(
      exclusions.filter((exclusion) => !planned.has(personOf(exclusion))),
      personOf,
    ).values(),
  ]
  const excluded = [...groupBy(left, ([first]) => first.reason)]
    .map(([text, { length }]) => ({ reason: text, patients: length }))
    .sort((a, b) => b.patients - a.patients)
  return [
    { name: `In ${source}`, patients: planned.size + left.length, excluded: [] },
    { name: 'With the data that the study needs', patients: planned.size, excluded },
  ]
}

/**
 * The whole patient flow. `measured` is the number of patients in the dataset. `copies` is the
 * number of duplicate patients that were merged into them.
 */
export function flowOf(
  {
    cohort,
    survivalCut,
  }: Pick<Results, 'survivalCut'> & { readonly cohort: { readonly patients: number } },
  planned: readonly FlowStage[],
  measured: number,
  copies = 0,
): FlowStage[] {
  const censored = `Censored before the cut at day ${Math.round(survivalCut?.cutDays ?? 0)}, so of unknown class`
  const excluded = [
    ...lost(
      'Preprocessing or extraction failed',
      planned[planned.length - 1].patients - measured - copies,
    ),
    ...lost('Copies of another patient, and counted with them', copies),
    ...lost(censored, measured - cohort.patients),
  ]
  return [...planned, { name: 'Analysed', patients: cohort.patients, excluded }]
}
