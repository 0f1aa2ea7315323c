import type { Value } from '../../contract/cohort'
import type { ReportFacts } from '../../contract/report'
import type { Cohort, Sample } from '../../contract/results'
import { naturally } from '../../engine/natural-order'
import { placesOf, quantile } from '../../engine/statistics/descriptive'
import { kaplanMeier, medianSurvival } from '../../engine/survival/kaplan-meier'
import { percent, significant } from '../figures/text'

export interface Characteristic {
  readonly name: string
  readonly valueOf: (patient: string) => Value | null
}

/** A variable with more levels than this would list patients instead of summarising them. */
const maxLevels = 12

const share = (count: number, { length }: readonly unknown[]): string =>
  `${count} (${percent(count / (length || 1))})`

export function quartiles(values: readonly number[]): string {
  if (values.length === 0) return '–'
  const [low, middle, high] = [0.25, 0.5, 0.75].map((p) => significant(quantile(values, p)))
  return `${middle} (${low}${low.startsWith('−') ? ' to ' : '–'}${high})`
}

function variableRows(
  { name, valueOf }: Characteristic,
  groups: readonly (readonly Sample[])[],
): string[][] {
  const values = groups.map((members) => members.map(({ patient }) => valueOf(patient)))
  const levels = [...placesOf(values[0].filter((value) => value !== null))]
  const row = (title: string, cell: (own: readonly (Value | null)[]) => string): string[] => [
    title,
    ...values.map(cell),
  ]
  const counting = (title: string, level: Value | null): string[] =>
    row(title, (own) => share(own.filter((value) => value === level).length, own))
  const missing = values[0].includes(null) ? [counting(`${name}: missing`, null)] : []
  if (levels.length > 2 && levels.every(([level]) => typeof level === 'number')) {
    return [
      row(name, (own) => quartiles(own.filter((value) => typeof value === 'number'))),
      ...missing,
    ]
  }
  if (levels.length > maxLevels)
    return [
      row(`${name}: distinct values`, (own) =>
        String(new Set(own.filter((value) => value !== null)).size),
      ),
      ...missing,
    ]
  levels.sort(([a], [b]) => naturally(String(a), String(b)))
  return [...levels.map(([level]) => counting(`${name}: ${level}`, level)), ...missing]
}

function survivalRows(groups: readonly (readonly Sample[])[]): string[][] {
  const known = groups.map((members) => members.filter(({ days }) => days !== undefined))
  if (known[0].length === 0) return []
  const medianDays = (members: readonly Sample[], ends: boolean): string => {
    const days = Float64Array.from(members, (sample) => sample.days ?? 0)
    const median = medianSurvival(
      kaplanMeier({
        days,
        events: Uint8Array.from(members, ({ event }) => Number(event === ends)),
      }),
    )
    return members.length === 0 ? '–' : median === null ? 'not reached' : String(Math.round(median))
  }
  const censored = known[0].some(({ event }) => !event)
  return [
    ...(known[0].length < groups[0].length
      ? [['Survival known', ...known.map(({ length }, n) => share(length, groups[n]))]]
      : []),
    ['Events', ...known.map((own) => share(own.filter(({ event }) => event).length, own))],
    ['Median survival, days (Kaplan–Meier)', ...known.map((own) => medianDays(own, true))],
    ...(censored
      ? [
          [
            'Median follow-up, days (reverse Kaplan–Meier)',
            ...known.map((own) => medianDays(own, false)),
          ],
        ]
      : []),
  ]
}

/**
 * The characteristics of all patients, and of each class if every patient has exactly one class.
 */
export function characteristicsOf(
  {
    samples,
    classes,
    classPatients,
    patients,
  }: Pick<Cohort, 'samples' | 'classes' | 'classPatients' | 'patients'>,
  variables: readonly Characteristic[],
): ReportFacts['characteristics'] {
  const firsts = [...placesOf(samples.map(({ patient }) => patient)).values()].map(
    ([first]) => samples[first],
  )
  const byClass = classes.length <= 5 && classPatients.reduce((a, b) => a + b, 0) === patients
  const shown = byClass ? classes : []
  const groups = [firsts, ...shown.map((_, n) => firsts.filter(({ label }) => label === n))]
  return {
    header: ['Characteristic', 'All', ...shown],
    rows: [
      ['Patients', ...groups.map(({ length }) => String(length))],
      ...(byClass
        ? []
        : classes.map((name, n) => [`With ${name}`, share(classPatients[n], firsts)])),
      ...variables.flatMap((variable) => variableRows(variable, groups)),
      ...survivalRows(groups),
    ],
  }
}
