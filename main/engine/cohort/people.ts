import { type Column, takeNumbers } from '../learning/dataset'
import { type Message, message, type Note, type Remedy, someOf } from '../message'
import { mean, placesOf, squaredDeviations, sum } from '../statistics/descriptive'
import { namesHospitalNumber, namesPerson, namesSite } from './column-names'
import { minStems, maxVisits, stemsOf } from './id-stems'
import { scaledValues, distinguishingFeatures } from './scaled-features'

type Labels = readonly (string | null)[]

/** A column that may say who each row is. */
export interface GroupingColumn {
  readonly name: string
  readonly labels: Labels
  /** Its values may identify a patient, so they must not be used as a person's name in Gyrus. */
  readonly isSecret: boolean
}

/**
 * What a source tells about which rows belong to one person. Every list has an entry for each row.
 */
export interface Evidence {
  readonly ids: readonly string[]
  /**
   * Each row's person, as decided by an earlier import. By default, each id is a different person.
   */
  readonly people?: readonly string[]
  /** The ids that no earlier import has checked for shared stems. By default, all of them. */
  readonly fresh?: ReadonlySet<string>
  /** The ids will be replaced by pseudonyms, so no message may show one. */
  readonly isSecret?: boolean
  readonly columns?: readonly GroupingColumn[]
  readonly features?: readonly Column[]
}

export interface People {
  /** A name for each row's person: the id, or what several ids have in common. */
  readonly people: readonly string[]
  readonly notes: readonly Note[]
  /**
   * A question for the user, if the evidence is unclear. Until it is answered, `people` is
   * provisional.
   */
  readonly question: Message | null
}

/**
 * Merges the people who have rows in the same group. Each merged person keeps the first one's name.
 */
export function mergePeople(
  people: readonly string[],
  groups: readonly (readonly number[])[],
): string[] {
  const into = new Map<string, string>()
  const rootOf = (person: string): string => {
    while (into.has(person)) person = into.get(person) ?? person
    return person
  }
  for (const rows of groups) {
    const [first, ...others] = new Set(rows.map((row) => rootOf(people[row])))
    for (const other of others) into.set(other, first)
  }
  return people.map(rootOf)
}

/** The rows of each label, with one row for each id. */
function groupsOf(labels: Labels, ids: readonly string[]): number[][] {
  const groups = placesOf(labels)
  groups.delete(null)
  return Array.from(groups.values(), (rows) => [
    ...new Map(rows.map((row) => [ids[row], row])).values(),
  ])
}

/** Makes one person of the ids that share a label, and names them by it. */
export function followLabels(
  ids: readonly string[],
  people: readonly string[],
  { labels, isSecret }: Omit<GroupingColumn, 'name'>,
): string[] {
  const groups = groupsOf(labels, ids).filter(({ length }) => length > 1)
  const merged = mergePeople(people, groups)
  const taken = new Set(merged)
  const names = new Map(groups.map(([row]) => [merged[row], labels[row] ?? merged[row]]))
  return merged.map((own) => {
    const name = isSecret ? own : (names.get(own) ?? own)
    return taken.has(name) ? own : name
  })
}

/** Lists, for a note, the ids that became one person. */
export function someMerged(ids: readonly string[], groups: readonly (readonly number[])[]): string {
  const idsOf = (rows: readonly number[]): Set<string> => new Set(rows.map((row) => ids[row]))
  return someOf(
    groups.map((rows) => `(${someOf(idsOf(rows), 3)})`),
    5,
  )
}

/** Whether the rows of a group are clearly alike: the features' mean intraclass correlation. */
function areAlike(groups: readonly number[][], scaled: readonly Float64Array[]): boolean {
  const freedom = sum(groups.map(({ length }) => length - 1))
  const within = scaled.map(
    (values) => sum(groups.map((rows) => squaredDeviations(takeNumbers(values, rows)))) / freedom,
  )
  return 1 - mean(within) > Math.max(0.2, 1.5 * Math.sqrt(2 / freedom))
}

interface Candidate extends Omit<GroupingColumn, 'name'> {
  /** Describes the grouped rows, for use as the subject of a message. */
  readonly subject: string
  readonly remedy: Remedy
  /** The column's name, or the visit names in the ids, show that this grouping is by person. */
  readonly isNamed: boolean
  /**
   * The groups have the regular pattern of patients' visits. Without features, this is the only
   * evidence.
   */
  readonly isRegularPattern: boolean
}

const chooseColumn: Remedy = { action: 'Name the column of patients', setting: 'patient' }

function stemCandidates({ ids, fresh = new Set(ids), isSecret, features }: Evidence): Candidate[] {
  const distinct = fresh.size > 0 || features?.length ? [...new Set(ids)] : []
  return stemsOf(distinct).map(({ stems, rests }) => {
    const stemOf = new Map(distinct.map((id, n) => [id, stems[n]]))
    // Stems of the kind 'other' can be judged only by features. A later table may bring those, so
    // check all ids again.
    const open = new Set([...(rests === 'other' ? distinct : fresh)].map((id) => stemOf.get(id)))
    const labels = ids.map((id) => (open.has(stemOf.get(id)) ? (stemOf.get(id) ?? null) : null))
    const example = groupsOf(labels, ids).find(({ length }) => length > 1) ?? [0]
    const separator = /^[^\p{L}\d]/u.exec(ids[example[0]].replace(labels[example[0]] ?? '', ''))
    return {
      labels,
      isSecret: false,
      subject: isSecret
        ? 'Ids that begin or end alike'
        : `Ids such as ${someOf(example.slice(0, 2).map((row) => ids[row]))}`,
      remedy: separator
        ? { action: 'Make them one patient', setting: 'patientSeparator', value: separator[0] }
        : chooseColumn,
      isNamed: rests === 'visits',
      isRegularPattern: rests === 'series',
    }
  })
}

function columnCandidate(
  { name, labels, isSecret }: GroupingColumn,
  ids: readonly string[],
): Candidate {
  const groups = groupsOf(labels, ids)
  const runs = labels.filter((label, row) => label !== null && label !== labels[row - 1]).length
  const isRegular = runs === groups.length || new Set(groups.map(({ length }) => length)).size === 1
  return {
    labels,
    isSecret,
    subject: `Rows with the same "${name}"`,
    remedy: { action: 'Make them one patient', setting: 'patient', value: name },
    isNamed:
      (namesPerson(name) || namesHospitalNumber(name) || /^id$/i.test(name)) && groups.length >= 3,
    isRegularPattern:
      isRegular &&
      labels.every((label) => label === null || /\d/.test(label)) &&
      sum(groups.map(({ length }) => length)) <= maxVisits * groups.length,
  }
}

/**
 * Even if the ids are plain, another column, such as the scan's name, may hold `P1-pre` and
 * `P1-post`.
 */
function stemsInColumn({ name, labels }: GroupingColumn): Candidate[] {
  const distinct = [...new Set(labels)].filter((label) => label !== null)
  const visits = stemsOf(distinct).filter(({ rests }) => rests === 'visits')
  return visits.map(({ stems }) => {
    const stemOf = new Map<string | null, string>(distinct.map((label, n) => [label, stems[n]]))
    return {
      labels: labels.map((label) => stemOf.get(label) ?? null),
      isSecret: true,
      subject: `Rows whose "${name}" differs only by a visit`,
      remedy: chooseColumn,
      isNamed: false,
      isRegularPattern: false,
    }
  })
}

/**
 * Decides whether to group the rows. In doubt, group them: that costs a little precision, but not
 * grouping them can leak.
 */
function decideGrouping(
  { isNamed, isRegularPattern }: Candidate,
  groups: readonly number[][],
  scaled: () => Float64Array[],
): 'follow' | 'ask' | 'ignore' {
  if (isNamed) return 'follow'
  const sizes = groups.map(({ length }) => length)
  const repeatsEvenly =
    sizes.length >= minStems &&
    2 * sum(sizes.filter((size) => size > 1)) >= sum(sizes) &&
    sizes.every((size) => size <= 3 * mean(sizes))
  if (!repeatsEvenly) return 'ignore'
  if (scaled().length < 3) return isRegularPattern ? 'ask' : 'ignore'
  // If the rows are no more alike than unrelated patients, splitting them across folds leaks
  // nothing.
  if (!areAlike(groups, scaled())) return 'ignore'
  return mean(sizes) <= maxVisits ? 'follow' : 'ask'
}

/**
 * Works out which rows are one person, from the ids' stems and from the columns. `apart` holds the
 * remedies by which the user can say that every id is a different person.
 */
export function findPeople(evidence: Evidence, ...apart: Remedy[]): People {
  const { ids, columns = [], features = [] } = evidence
  let held: Float64Array[] | undefined
  const scaled = (): Float64Array[] =>
    (held ??= distinguishingFeatures(features, 64).map(scaledValues))
  const sites = columns.filter(({ name }) => namesSite(name) && !namesHospitalNumber(name))
  const isOneValue = (labels: Labels, groups: readonly number[][]): boolean =>
    groups.every((rows) => rows.every((row) => labels[row] === labels[rows[0]]))
  const others = columns.filter((column) => !sites.includes(column))
  const candidates = [
    ...stemCandidates(evidence),
    ...others.map((other) => columnCandidate(other, ids)),
    ...(features.length > 0 ? others.flatMap(stemsInColumn) : []),
  ]
  let people = evidence.people ?? ids
  const notes: Note[] = []
  let open: Candidate | undefined
  for (const candidate of candidates) {
    const groups = groupsOf(candidate.labels, ids)
    const isSite = sites.some(
      ({ labels }) => groupsOf(labels, ids).length === groups.length && isOneValue(labels, groups),
    )
    if (isSite || isOneValue(people, groups)) continue
    const verdict = decideGrouping(candidate, groups, scaled)
    if (verdict === 'ask') open ??= candidate
    if (verdict !== 'follow') continue
    people = followLabels(ids, people, candidate)
    notes.push(
      message(`${candidate.subject} are taken to be one patient, and stay in one fold.`, ...apart),
    )
  }
  // If one grouping has already identified the patients, any wider grouping is a site, so do not
  // ask about it.
  if (!open || notes.length > 0) return { people, notes, question: null }
  const cause = `${open.subject} may be one patient's visits, or different patients of one site. A patient's rows must stay in one fold.`
  return { people, notes, question: message(cause, open.remedy, ...apart) }
}
