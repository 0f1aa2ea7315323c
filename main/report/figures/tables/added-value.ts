import type { Cohort, GroupScores, Results } from '../../../contract/results'
import { referenceText } from '../results/added-value'
import { metricName } from '../results/wording'
import { capitalised } from '../text'
import { type Table, tableIfAny } from './table'

const section = 'performance'

export function addedValueTable({ reference, addedValue, validations, cohort }: Results): Table[] {
  if (!reference || reference.variables.length === 0 || cohort.features === 0) return []
  const { alone, withFeatures, gain, validation } = reference
  return tableIfAny({
    id: 'added-value',
    title: 'Added value',
    caption: `${referenceText(reference)} The ${metricName(cohort)} of ${cohort.patients} held-out patients (${validations[validation].description}), with 95% intervals.`,
    section,
    columns: [
      ['Reference', 'estimate'],
      ['Reference plus features', 'estimate'],
      ['Gain', 'difference'],
      ['p', 'p'],
      ['Added value', 'text'],
    ],
    rows: [[alone, withFeatures, gain.difference, gain.p, addedValue ?? null]],
  })
}

/** The columns and rows of a table of sites or subgroups. */
export function groupCells(
  heading: string,
  groups: readonly GroupScores[],
  cohort: Pick<Cohort, 'kind' | 'classes'>,
): Pick<Table, 'columns' | 'rows'> {
  return {
    columns: [
      [heading, 'text'],
      ['Patients', 'number'],
      ['By class', 'text'],
      ['Events', 'number'],
      [capitalised(metricName(cohort)), 'estimate'],
      ['Accuracy', 'estimate'],
      ['Errors', 'number'],
      ['At high risk', 'number'],
    ],
    rows: groups.map((group) => [
      group.name,
      group.patients,
      group.classPatients.map((count, label) => `${cohort.classes[label]}: ${count}`).join(', ') ||
        null,
      group.events,
      group.discrimination,
      group.accuracy,
      group.errors,
      group.highRisk,
    ]),
  }
}

export function siteTables({ validations, cohort }: Results): Table[] {
  return validations.flatMap(({ sites, description }, n) =>
    tableIfAny({
      id: `sites-${n + 1}`,
      title: `Each site: ${description}`,
      caption: `Held-out patients, with 95% intervals. A site with one class, or with no event, has no ${metricName(cohort)}.`,
      section,
      ...groupCells('Site', sites?.each ?? [], cohort),
    }),
  )
}
