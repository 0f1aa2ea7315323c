import type { FoundExam } from '../../contract/folder'
import type { DateOrder } from '../../contract/tables'
import { isDate, parseDate, possibleOrders } from '../table/dates'
import { daysPer, unitNamedIn } from '../table/times'
import { date } from './file-names'

/** The date in the name of a visit, written as a table would. */
function dateIn(name: string): string | undefined {
  const digits = date.exec(name)?.[0].replace(/\D/g, '')
  return digits === undefined || isDate(digits) ? digits : digits.replace(/(..)(..)/, '$1/$2/')
}

/** Before treatment, then after it, then by the time that the name gives, and then by the name. */
function orderOfName(name: string): string {
  if (/^(ses-)?(base|pre|$)/i.test(name)) return `0 ${name}`
  const [unit, count] = [unitNamedIn(name.replace(/^ses-/i, '')), /\d+/.exec(name)]
  if (unit && count) return `1 ${Math.round(Number(count[0]) * daysPer[unit])} ${name}`
  return /^(ses-)?post/i.test(name) ? `1 0 ${name}` : `2 ${name}`
}

/** The ways of reading the dates in these names that suit them all. */
export function dateOrdersOf(names: readonly string[]): DateOrder[] {
  return possibleOrders(names.flatMap((name) => dateIn(name) ?? []))
}

const unclear =
  "the dates that name its patient's visits do not show which came first. Write them as 2011-04-03."

/** One patient's visits by their names. `orders` are those that suit the whole folder. */
export function visitsNamed(
  names: readonly string[],
  orders: readonly DateOrder[],
): { examOf: (name: string) => FoundExam; problem: string | null } {
  const dates = [...new Set(names.flatMap((name) => dateIn(name) ?? []))]
  const readings = (orders.length > 0 ? orders : possibleOrders(dates)).map((order) =>
    dates.toSorted((a, b) => parseDate(a, order) - parseDate(b, order)),
  )
  const isClear = dates.length < 2 || new Set(readings.map(String)).size === 1
  return {
    examOf: (name) => {
      const day = dateIn(name)
      return day === undefined
        ? { order: orderOfName(name), name: name || null }
        : { order: `3 ${(readings.at(0) ?? dates).indexOf(day)}`, name: null }
    },
    problem: isClear ? null : unclear,
  }
}
