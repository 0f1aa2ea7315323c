import type { Value } from '../contract/cohort'
import type { Condition } from '../contract/cohort-filter'
import type { CohortListing, PatientRow } from '../contract/cohort-listing'
import { InputError } from '../contract/errors'

interface Field {
  readonly numeric: boolean
  readonly of: (row: PatientRow) => Value | null
}

function fieldOf(
  { variables, endpoints, sequences, name: cohort }: CohortListing,
  name: string,
): Field {
  const key = name.toLowerCase()
  const variable = variables.findIndex((candidate) => candidate.name.toLowerCase() === key)
  if (variable >= 0)
    return { numeric: variables[variable].type === 'number', of: ({ values }) => values[variable] }
  const endpoint = endpoints.indexOf(key)
  if (endpoint >= 0)
    return { numeric: true, of: ({ survival }) => survival[endpoint]?.days ?? null }
  if (key === 'patient') return { numeric: false, of: ({ code }) => code }
  if (key === 'mask')
    return {
      numeric: false,
      of: ({ exams }) => (exams.some(({ readers }) => readers.length > 0) ? key : null),
    }
  if (sequences.includes(key))
    return {
      numeric: false,
      of: ({ exams }) => (exams.some((exam) => exam.sequences.includes(key)) ? key : null),
    }
  const known = [
    'patient',
    'mask',
    ...sequences,
    ...endpoints,
    ...variables.map((candidate) => candidate.name),
  ]
  throw new InputError(
    `The cohort ${cohort} has no "${name}" to filter by. It has: ${known.slice(0, 40).join(', ')}.`,
  )
}

const orderings = {
  '<': (a: number, b: number): boolean => a < b,
  '<=': (a: number, b: number): boolean => a <= b,
  '>': (a: number, b: number): boolean => a > b,
  '>=': (a: number, b: number): boolean => a >= b,
}

function testOf({ field, is, values }: Condition, numeric: boolean): (value: Value) => boolean {
  if (is === 'present' || is === 'missing') return () => is === 'present'
  const numbers = values.map((value) => (value === '' ? NaN : Number(value)))
  const fold = (value: Value): string => String(value).toLowerCase()
  if (is === 'contains') return (value) => values.some((part) => fold(value).includes(fold(part)))
  if (numeric && (numbers.length === 0 || numbers.some(Number.isNaN)))
    throw new InputError(`${field} holds numbers. Compare it with a number.`)
  if (is === '=' || is === '!=') {
    const wanted = new Set((numeric ? numbers : values).map(fold))
    return (value) => wanted.has(fold(value)) === (is === '=')
  }
  if (!numeric || numbers.length > 1)
    throw new InputError(
      `"${field} ${is}" needs a variable of numbers, and one number with a decimal point.`,
    )
  return (value) => orderings[is](Number(value), numbers[0])
}

/** The rows that meet every condition. Words match whatever their case. */
export function filterRows(listing: CohortListing, filter: readonly Condition[]): PatientRow[] {
  const tests = filter.map((condition) => {
    const { numeric, of } = fieldOf(listing, condition.field)
    const passes = testOf(condition, numeric)
    return (row: PatientRow): boolean => {
      const value = of(row)
      return value === null ? condition.is === 'missing' : passes(value)
    }
  })
  return listing.rows.filter((row) => tests.every((test) => test(row)))
}
