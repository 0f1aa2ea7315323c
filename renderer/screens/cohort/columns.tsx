import type { SurvivalRecord } from '../../../main/contract/cohort'
import type { CohortListing, PatientRow } from '../../../main/contract/cohort-listing'
import { Badge, type Tone } from '../../components/badge'
import type { Column } from '../../components/data-table'
import { figure } from '../../components/format'

export function survivalText({ days, event }: SurvivalRecord): string {
  return `${figure(days)} d, ${event ? 'event' : 'censored'}`
}

const sequencesOf = ({ exams }: PatientRow): string[] =>
  [...new Set(exams.flatMap(({ sequences }) => sequences))].sort()
const masksOf = ({ exams }: PatientRow): number => exams.flatMap(({ readers }) => readers).length

function stateOf(row: PatientRow): [string, Tone] {
  if (row.exclusion !== null) return ['Excluded', 'danger']
  if (sequencesOf(row).length === 0) return ['No scans', 'neutral']
  return masksOf(row) === 0 ? ['No mask', 'warning'] : ['Ready', 'success']
}

/** Wide enough for most of a column's texts, judged from its first rows. */
function widthFor(title: string, texts: readonly unknown[]): number {
  const longest = Math.max(
    title.length + 2,
    ...texts.slice(0, 200).map((text) => (typeof text === 'string' ? text.length : 5)),
  )
  return Math.min(230, 26 + Math.ceil(longest * 7.6))
}

export function columnsOf({
  rows,
  sequences,
  variables,
  endpoints,
}: CohortListing): Column<PatientRow>[] {
  const imaging: Column<PatientRow>[] = [
    {
      title: 'Sequences',
      width: Math.max(110, Math.min(280, 24 + sequences.length * 46)),
      value: (row) => sequencesOf(row).join(' '),
      cell: (row) => sequencesOf(row).map((name) => <Badge key={name}>{name}</Badge>),
    },
    { title: 'Exams', width: 72, numeric: true, value: ({ exams }) => exams.length },
    { title: 'Masks', width: 72, numeric: true, value: masksOf },
  ]
  return [
    {
      title: 'Patient',
      width:
        10 +
        widthFor(
          'Patient',
          rows.map(({ code }) => code),
        ),
      value: ({ code }) => code,
    },
    {
      title: 'State',
      width: 96,
      value: (row) => stateOf(row)[0],
      cell: (row) => <Badge tone={stateOf(row)[1]}>{stateOf(row)[0]}</Badge>,
    },
    ...(sequences.length > 0 ? imaging : []),
    ...endpoints.map((name, at): Column<PatientRow> => ({
      title: `Survival: ${name}`,
      width: 150,
      value: ({ survival }) => survival[at]?.days ?? null,
      cell: ({ survival }) =>
        survival[at] ? survivalText(survival[at]) : <span className="muted">–</span>,
    })),
    ...variables.map(({ name, type }, at): Column<PatientRow> => ({
      title: name,
      width: widthFor(
        name,
        rows.map(({ values }) => values[at]),
      ),
      numeric: type === 'number',
      value: ({ values }) => values[at],
    })),
  ]
}
