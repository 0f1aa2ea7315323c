import { groupBy } from '../../contract/group-by'
import type { FlowStage } from '../../contract/report'
import type { Results } from '../../contract/results'
import type { Exclusion, RunPlan } from '../../contract/run'

const lost = (reason: string, patients: number): FlowStage['excluded'] =>
  patients > 0 ? [{ reason, patients }] : []

const personOf = ({ patient, person = patient }: Exclusion): string => person

/** `measured` is the number of patients in the dataset, where `copies` others were merged into them. */
export function flowOf(
  {
    cohort,
    survivalCut,
  }: Pick<Results, 'survivalCut'> & { readonly cohort: { readonly patients: number } },
  measured: number,
  source: string,
  plan: RunPlan | null,
  copies = 0,
): FlowStage[] {
  const reason = `Censored before the cut at day ${Math.round(survivalCut?.cutDays ?? 0)}, so of unknown class`
  const censored = lost(reason, measured - cohort.patients)
  const analysed = (excluded: FlowStage['excluded']): FlowStage => ({
    name: 'Analysed',
    patients: cohort.patients,
    excluded,
  })
  if (!plan)
    return [
      { name: `With an outcome in ${source}`, patients: measured, excluded: [] },
      analysed(censored),
    ]

  const planned = new Set(plan.cases.map(({ patient }) => patient))
  // A patient may lose one exam and keep another, or be left out for several reasons.
  const left = [
    ...groupBy(
      plan.exclusions.filter((own) => !planned.has(personOf(own))),
      personOf,
    ).values(),
  ]
  const excluded = [...groupBy(left, ([first]) => first.reason)]
    .map(([text, { length }]) => ({ reason: text, patients: length }))
    .sort((a, b) => b.patients - a.patients)
  return [
    { name: `In the cohort "${source}"`, patients: planned.size + left.length, excluded: [] },
    { name: 'With the data that the study needs', patients: planned.size, excluded },
    analysed([
      ...lost('Preprocessing or extraction failed', planned.size - measured - copies),
      ...lost('Copies of another patient, and counted with them', copies),
      ...censored,
    ]),
  ]
}
