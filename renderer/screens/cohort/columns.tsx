import type { SurvivalRecord } from '../../../main/contract/cohort'
import type {
  CohortContents,
  CohortListing,
  PatientRow,
} from '../../../main/contract/cohort-listing'
import { Badge, type Tone } from '../../components/data/badge'
import { fittingWidth } from '../../components/data/column-widths'
import type { Column } from '../../components/data/data-table'
import { counted, figure } from '../../components/data/format'

export function survivalText({ days, event }: SurvivalRecord): string {
  return `${figure(days)} d, ${event ? 'event' : 'censored'}`
}

const sequencesOf = ({ exams }: PatientRow): string[] =>
  [...new Set(exams.flatMap(({ sequences }) => sequences))].sort()
const masksOf = ({ exams }: PatientRow): number => exams.flatMap(({ readers }) => readers).length

function stateOf(row: PatientRow, isImaged: boolean): [string, Tone] {
  if (row.exclusion !== null) return ['Excluded', 'danger']
  if (!isImaged) return ['Included', 'neutral']
  if (sequencesOf(row).length === 0) return ['No scans', 'neutral']
  if (row.exams.some(({ isAutomatic }) => isAutomatic)) return ['Automatic', 'accent']
  return masksOf(row) === 0 ? ['No mask', 'warning'] : ['Ready', 'success']
}

const widestVariable = 320

export function columnsOf({
  rows,
  sequences,
  variables,
  endpoints,
  featureTables,
}: CohortListing & CohortContents): Column<PatientRow>[] {
  const isImaged = sequences.length > 0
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
  const people: Column<PatientRow> = { title: 'Person', width: 90, value: ({ person }) => person }
  return [
    {
      title: 'Patient',
      width: 90,
      value: ({ code }) => code,
    },
    ...(rows.some(({ code, person }) => code !== person) ? [people] : []),
    {
      title: 'State',
      width: 96,
      value: (row) => stateOf(row, isImaged)[0],
      cell: (row) => <Badge tone={stateOf(row, isImaged)[1]}>{stateOf(row, isImaged)[0]}</Badge>,
    },
    ...(isImaged ? imaging : []),
    ...featureTables.map(({ name, featureCount, patientIds }): Column<PatientRow> => {
      const holders = new Set(patientIds)
      return {
        title: `Table: ${name}`,
        width: fittingWidth([`Table: ${name}`]),
        value: ({ id }) => (holders.has(id) ? counted(featureCount, 'feature') : null),
      }
    }),
    ...endpoints.map((name, at): Column<PatientRow> => ({
      title: `Survival: ${name}`,
      width: 150,
      value: ({ survival }) => survival[at]?.days ?? null,
      cell: ({ survival }) =>
        survival[at] ? survivalText(survival[at]) : <span className="muted">–</span>,
    })),
    ...variables.map(({ name, type }, at): Column<PatientRow> => ({
      title: name,
      width: Math.min(
        widestVariable,
        Math.max(72, fittingWidth([name, ...rows.slice(0, 200).map(({ values }) => values[at])])),
      ),
      numeric: type === 'number',
      value: ({ values }) => values[at],
    })),
  ]
}
