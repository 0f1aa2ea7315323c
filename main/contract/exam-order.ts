const stemOf = (name: string): string => name.replace(/\d+/g, '#')

/** Orders two exams whose names differ only by a number. Of any others it says nothing, with 0. */
export function byExamNumber(a: string, b: string): number {
  return stemOf(a) === stemOf(b) ? a.localeCompare(b, 'en', { numeric: true }) : 0
}
