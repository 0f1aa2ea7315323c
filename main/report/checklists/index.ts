import type { Block } from '../document'
import type { Table } from '../figures/tables/table'
import { clearItems } from './clear'
import { type Evidence, type Item, statuses } from './items'
import { metricsItems, metricsSummary } from './metrics'
import { tripodItems } from './tripod'

function heading(name: string, source: string): Omit<Table, 'columns' | 'rows'> {
  return {
    id: `checklist-${name.toLowerCase().replace('+', '-')}`,
    title: `The ${name} checklist`,
    caption: `Numbered as in ${source}.`,
    section: 'quality',
  }
}

/** A table of the items that the run can answer, and then a list of the rest. */
function reportingChecklist(name: string, source: string, items: readonly Item[]): Block[] {
  const left = items
    .filter(([, , answer]) => !answer)
    .map(([number, subject]) => `${number}\u00a0${subject}`)
  const table: Table = {
    ...heading(name, source),
    columns: ['Item', 'Subject', 'Status', 'Answer'].map((title) => [title, 'text']),
    rows: items.flatMap(([number, subject, answer]) =>
      answer ? [[number, subject, statuses[answer.status], answer.text]] : [],
    ),
  }
  return [{ table }, `${name} items that are left to the author: ${left.join('; ')}.`]
}

function metricsChecklist(evidence: Evidence): Block[] {
  const items = metricsItems(evidence)
  const table: Table = {
    ...heading(
      'METRICS',
      'Kocak et al., Insights into Imaging 2024;15:8 (doi:10.1186/s13244-023-01572-w)',
    ),
    columns: ['Item', 'Subject', 'Weight', 'Status', 'Answer'].map((title) => [title, 'text']),
    rows: items.map(([number, subject, weight, answer]) => [
      number,
      subject,
      weight.toFixed(4),
      statuses[answer?.status ?? 'author'],
      answer?.text ?? '',
    ]),
  }
  return [{ table }, metricsSummary(items)]
}

export function checklists(evidence: Evidence): Block[] {
  return [
    'An item is ticked only where this run has the result that it asks for. The wording is short and is not the published one, so send a journal its own copy of each checklist.',
    ...metricsChecklist(evidence),
    ...reportingChecklist(
      'CLEAR',
      'Kocak et al., Insights into Imaging 2023;14:75 (doi:10.1186/s13244-023-01415-8)',
      clearItems(evidence),
    ),
    ...reportingChecklist(
      'TRIPOD+AI',
      'Collins et al., BMJ 2024;385:e078378 (doi:10.1136/bmj-2023-078378)',
      tripodItems(evidence),
    ),
  ]
}
