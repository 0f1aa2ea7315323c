import type { Cohort, Exam, Patient, Value } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { isPseudonym } from '../../rules/cohort-names'
import { groupBy } from '../../rules/group-by'
import type { ImportPlan } from '../../contract/import'
import { type Note, someOf } from '../../contract/messages'
import { isFirstVisit } from '../../rules/visit'
import { examOf, type ReadRow } from './exam-names'
import { studyKeyTag } from './read-images'

/** A patient who is both in the source and in the cohort. */
export interface Match {
  readonly stored: Patient
  readonly rows: readonly ReadRow[]
}

const storedExam = ({ exams }: Patient, row: ReadRow): Exam | undefined =>
  exams.find(({ name }) => name === examOf(row))

/** Describes each stored scan that the import would replace with a different image. */
export function replacedScans(matches: readonly Match[]): string[] {
  return matches.flatMap(({ stored, rows }) =>
    rows.flatMap((row) => {
      const exam = storedExam(stored, row)
      const place = stored.exams.length > 1 ? `${stored.code} ${exam?.name}` : stored.code
      return (row.images?.scans ?? [])
        .filter(({ sequence, key }) =>
          exam?.scans.some((scan) => scan.sequence === sequence && scan.key !== key),
        )
        .map(({ sequence }) => `${sequence} of ${place}`)
    }),
  )
}

/** A shared scan or DICOM study proves that the source's patient is the stored patient. */
function sharesScan({ stored, rows }: Match): boolean {
  const scans = stored.exams.flatMap((exam) => exam.scans)
  return rows.some(({ images, found }) =>
    scans.some(
      ({ key, tags }) =>
        images?.scans.some((scan) => scan.key === key) ||
        (found?.studyKey !== undefined && tags[studyKeyTag] === found.studyKey),
    ),
  )
}

/**
 * Whether the import would add different sequences to a stored exam, or give a patient a second
 * first visit.
 */
function joinsOtherScans({ stored, rows }: Match): boolean {
  const hasFirst = stored.exams.some(({ name, scans }) => scans.length > 0 && isFirstVisit(name))
  return rows.some((row) => {
    if (row.scans.length === 0) return false
    const held = storedExam(stored, row)?.scans.map(({ sequence }) => sequence) ?? []
    if (held.length === 0) return hasFirst && isFirstVisit(examOf(row) ?? '')
    return !row.scans.some(({ sequence }) => held.includes(sequence))
  })
}

/** One value that both the source and the cohort give for a patient. */
export interface Comparison {
  readonly patient: string
  readonly column: string
  readonly value: string
  readonly agrees: boolean
}

const plain = (value: unknown): string => JSON.stringify(value).replaceAll('"', '').toLowerCase()

/**
 * Whether two values cannot be one patient's at two visits: the sex differs, or the age differs by
 * over 15 years.
 */
function isImpossibleChange(name: string, earlier: Value, later: Value): boolean {
  if (/^(sex|gender)$/i.test(name)) return plain(earlier)[0] !== plain(later)[0]
  return /^age(?![a-z])/i.test(name) && Math.abs(Number(later) - Number(earlier)) > 15
}

function compareValues(plan: ImportPlan, { stored, rows }: Match): Comparison[] {
  const patient = stored.code
  return rows.flatMap((row) => {
    const held = row.exam === null ? stored : storedExam(stored, row)
    const variables = new Map([...(held ?? stored).variables].map(([k, v]) => [k.toLowerCase(), v]))
    const values = plan.variables.flatMap(({ name: column }, place) => {
      const [value, earlier] = [row.values[place], variables.get(column.toLowerCase())]
      if (value === null || earlier === undefined) return []
      if (!held && !isImpossibleChange(column, earlier, value)) return []
      return { patient, column, value: plain(value), agrees: plain(value) === plain(earlier) }
    })
    const records = plan.endpoints.flatMap((name, place) => {
      const [record, earlier] = [row.survival[place], held?.survival.get(name.toLowerCase())]
      if (!record || !earlier) return []
      // A censored patient may be followed for longer.
      const agrees =
        plain(record) === plain(earlier) || (!earlier.event && record.days > earlier.days)
      return agrees && earlier.days !== record.days
        ? []
        : { patient, column: `${name} survival`, value: plain(record), agrees }
    })
    return [...values, ...records]
  })
}

/**
 * The differing values, if they suggest that the table is about other people. A corrected table
 * changes only a few patients or one column. A table from another source differs for most patients,
 * and has no varying column that agrees.
 */
function suspiciousDifferences(
  comparisons: readonly Comparison[],
  bringsScans: boolean,
): Comparison[] {
  const differing = comparisons.filter(({ agrees }) => !agrees)
  const countOf = (group: readonly Comparison[]): number =>
    new Set(group.map(({ patient }) => patient)).size
  if (countOf(differing) < (bringsScans ? 1 : 2) || 2 * countOf(differing) <= countOf(comparisons))
    return []
  const isShared = [...groupBy(comparisons, ({ column }) => column).values()].some((group) => {
    const agreeing = group.filter(({ agrees }) => agrees)
    return (
      agreeing.length > 0.9 * group.length && new Set(agreeing.map(({ value }) => value)).size > 1
    )
  })
  return isShared ? [] : differing
}

/**
 * What the user must confirm: replacing scans, and signs that the same ids belong to other people.
 */
export function otherSourceQuestions(
  plan: ImportPlan,
  matches: readonly Match[],
  featureRows: readonly Comparison[],
): Note[] {
  const replaced = replacedScans(matches)
  const unproven = matches.filter((match) => !sharesScan(match))
  const joined = unproven.filter(joinsOtherScans).map(({ stored }) => stored.code)
  const differing = suspiciousDifferences(
    [...unproven.flatMap((match) => compareValues(plan, match)), ...featureRows],
    unproven.some(({ rows }) => rows.some(({ scans }) => scans.length > 0)),
  )
  const [patients, columns] = (['patient', 'column'] as const).map((part) => [
    ...new Set(differing.map((comparison) => comparison[part])),
  ])
  const questions: [readonly string[], string][] = [
    [replaced, 'Other images would replace stored scans'],
    [joined, 'Scans would join those of the same visit from another source'],
    [patients, `The cohort holds other values of ${someOf(columns, 5)} for the same ids`],
  ]
  return questions
    .filter(([items]) => items.length > 0)
    .map(([items, what]) => `${what} (${items.length}): ${someOf(items, 8)}.`)
}

/**
 * Refuses to store one person's scans under two codes, which could then fall in different folds.
 */
export function refuseSecondIdentity(rows: readonly ReadRow[], { patients }: Cohort): void {
  const codes = new Set(patients.map(({ code }) => code))
  const holders = new Map(
    patients.flatMap(({ code, exams }) =>
      exams.flatMap(({ scans }) => scans.map(({ key }) => [key, code] as const)),
    ),
  )
  for (const { patient, images } of rows.filter(({ patient }) => !codes.has(patient))) {
    const holder = images?.scans.map(({ key }) => holders.get(key)).find(Boolean)
    if (holder && [holder, patient].some(isPseudonym)) {
      throw new InputError(
        `These scans are in the cohort already, as ${holder}. Give the patient the same id as before.`,
      )
    }
  }
}

/**
 * Refuses exams named by date if a stored visit is missing or a scan would be replaced. No date is
 * stored, so "day 0" could then be a different visit.
 */
export function refuseShiftedDays(matches: readonly Match[]): void {
  const partial = matches.find(({ stored, rows }) =>
    stored.exams.some(
      ({ name }) => /^day \d+$/.test(name) && rows.every(({ exam }) => exam !== name),
    ),
  )
  if (!partial && replacedScans(matches).length === 0) return
  throw new InputError(
    `The table names exams by date, and ${partial ? `lacks a visit that ${partial.stored.code} has in the cohort` : 'would replace scans in the cohort'}. Gyrus keeps only the days since a patient's first listed visit, so it cannot match these. List every visit, or name the exams as the cohort does ("day 0").`,
  )
}
