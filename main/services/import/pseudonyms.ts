import { randomBytes, scrypt } from 'node:crypto'
import { promisify } from 'node:util'
import type { Pseudonymisation } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { IdConcern } from '../../contract/folder'
import type { KeyRow } from '../../contract/jobs/imaging'
import { message, type Note, type Remedy } from '../../contract/messages'
import { isPseudonym } from '../../rules/cohort-names'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { isWithin } from '../workspace/files'
import { memoised } from './memoised'

/** A patient as identified in the source. */
export interface SourcePatient {
  readonly id: string
  readonly getsPseudonym: boolean
  readonly concern?: IdConcern
  /** Set for a folder, and may be empty. Undefined for a table, so no pseudonym can be derived. */
  readonly birthDate?: string
}

/** The patients that the cohort and its pseudonym key already have. */
export interface KnownPatients {
  readonly codes: ReadonlySet<string>
  readonly pseudonymisation: Pseudonymisation | null
  /** The pseudonym of each id. Null if no key was given. */
  readonly key: ReadonlyMap<string, string> | null
}

export interface Identities {
  /** What each patient is called in the workspace, by their id in the source. */
  readonly codes: ReadonlyMap<string, string>
  readonly newKeyRows: readonly KeyRow[]
  /**
   * The pseudonymisation record to store in the cohort, given the codes of the imported patients.
   */
  readonly remember: (imported: readonly string[]) => Promise<Pseudonymisation | null>
  readonly questions: readonly Note[]
}

const giveKey: Remedy = { action: "Give the cohort's key", setting: 'keyPath' }
export const useNewCohort: Remedy = { action: 'Import into a new cohort', setting: 'cohort' }

const pseudonymBytes = 6
const pseudonymOf = (bytes: Buffer): string => `P-${bytes.toString('hex').toUpperCase()}`

/** Slow on purpose, so that nobody can recover an id by trying every hospital number. */
function slowHash(context: Context, text: string, salt: string, bytes: number): Promise<Buffer> {
  return memoised(context.session, contentKey('slow-hash/1', [text, salt]), () =>
    promisify<string, string, number, Buffer>(scrypt)(text, salt, bytes),
  )
}

/**
 * Derives a pseudonym from the id and birth date. With no key file, it must be the same at each
 * import.
 */
async function derivedPseudonym(context: Context, id: string, birthDate: string): Promise<string> {
  const text = `${id}\n${birthDate}`
  return pseudonymOf(await slowHash(context, text, 'gyrus-pseudonym/1', pseudonymBytes))
}

/**
 * A fingerprint of a pseudonym key. It covers only this cohort's patients, so the key may be sorted
 * or shared with other cohorts. Three bytes are enough to tell keys apart, and too few to reveal an
 * id.
 */
async function fingerprintOf(
  context: Context,
  key: Iterable<KeyRow>,
  codes: ReadonlySet<string>,
): Promise<string> {
  const rows = [...key].filter(([, code]) => codes.has(code)).map((row) => JSON.stringify(row))
  return (await slowHash(context, rows.sort().join(), 'gyrus-key/1', 3)).toString('hex')
}

export async function readKey(
  context: Context,
  keyPath: string | undefined,
): Promise<KnownPatients['key']> {
  if (keyPath === undefined) return null
  const { workspace } = context.session
  if (workspace && isWithin(workspace.path, keyPath))
    throw new InputError(
      `${keyPath}: the key would be copied with the workspace. Save it outside the workspace.`,
    )
  return new Map(await context.run('imaging.readKey', { path: keyPath }))
}

/** Refuses another cohort's key, and asks for confirmation if the key has changed. */
async function checkKey(context: Context, known: KnownPatients): Promise<Note[]> {
  const { codes, pseudonymisation, key } = known
  if (!key || pseudonymisation?.by !== 'key' || codes.size === 0) return []
  const { keyFingerprint } = pseudonymisation
  if (keyFingerprint === (await fingerprintOf(context, key, codes))) return []
  if (![...key.values()].some((code) => codes.has(code))) {
    throw new InputError(
      'This is not the key that the cohort was pseudonymised with: it lists none of its patients.',
      giveKey,
      useNewCohort,
    )
  }
  const changed =
    "The key's rows for this cohort's patients are not as they were at the last import, so data could go to the wrong patient."
  return keyFingerprint === null ? [] : [message(changed, giveKey)]
}

/**
 * Assigns each patient's code. In a pseudonymised cohort, the import stops unless it can recognise
 * the existing patients. So no person is stored twice, and no original id is stored.
 */
export async function assignCodes(
  context: Context,
  patients: readonly SourcePatient[],
  known: KnownPatients,
): Promise<Identities> {
  const { codes: stored, key } = known
  const by = known.pseudonymisation?.by
  const questions = await checkKey(context, known)
  const listed = new Set(key?.values())
  const isHidden = (code: string): boolean => isPseudonym(code) || listed.has(code)
  const unlisted = new Set([...stored].filter((code) => isPseudonym(code) && !listed.has(code)))
  const hidesEveryone = by !== undefined && [...stored].every(isHidden)

  const findCode = async (patient: SourcePatient): Promise<string | undefined> => {
    const { id, birthDate, getsPseudonym } = patient
    const code = key?.get(id)
    const isUnderOwnId = stored.has(id) && !isHidden(id)
    if (isUnderOwnId && (code === undefined ? getsPseudonym : code !== id)) {
      throw new InputError(
        'A patient who would get a pseudonym is in the cohort already under their own id. Keep the ids.',
        useNewCohort,
      )
    }
    if (code !== undefined || stored.has(id) || isHidden(id)) return code ?? id
    if (birthDate === undefined || unlisted.size === 0) return undefined
    for (const date of new Set([birthDate, ''])) {
      const derived = await derivedPseudonym(context, id, date)
      if (stored.has(derived)) return derived
    }
    return undefined
  }
  const found = await Promise.all(patients.map(findCode))
  for (const code of found) unlisted.delete(code ?? '')
  const needsPseudonym = ({ birthDate, getsPseudonym, concern }: SourcePatient): boolean =>
    getsPseudonym ||
    hidesEveryone ||
    Boolean(by && concern) ||
    (birthDate === undefined && (by ?? key) !== null)
  const unrecognised = patients.filter((_, place) => found[place] === undefined)
  const isAdding = found.some((code) => code === undefined || !stored.has(code))
  const isFromTable = unrecognised.some(({ birthDate }) => birthDate === undefined)
  if (!key && ((by === 'key' && isAdding) || (by && isFromTable))) {
    throw new InputError(
      'The cohort is pseudonymised. Without its key, Gyrus cannot tell who is in it already, and would store original ids or store one person twice.' +
        (by === 'key' ? '' : ' If it has no key yet, import its folder again and name one.'),
      giveKey,
      useNewCohort,
    )
  }
  const isRecognisable = ({ birthDate }: SourcePatient): boolean =>
    birthDate !== undefined && (by === 'id' || (by === 'id and birth date' && birthDate !== ''))
  const doubtful = unrecognised.filter(
    (patient) => needsPseudonym(patient) && !isRecognisable(patient),
  )
  if (unlisted.size > 0 && doubtful.length > 0) {
    const cause = `Patients who would be added (${doubtful.length}) may be in the cohort already, under pseudonyms that are in no key (${unlisted.size}). One person would then be stored twice.`
    questions.push(message(cause, giveKey))
  }

  const newCode = async (patient: SourcePatient): Promise<string> => {
    if (!needsPseudonym(patient)) return patient.id
    if (key) return pseudonymOf(randomBytes(pseudonymBytes))
    return derivedPseudonym(context, patient.id, patient.birthDate ?? '')
  }
  const rows = await Promise.all(
    patients.map(async (patient, place): Promise<KeyRow> => {
      return [patient.id, found[place] ?? (await newCode(patient))]
    }),
  )
  const newKeyRows = rows.filter(([id, code]) => code !== id && !key?.has(id))
  const remember: Identities['remember'] = async (imported) => {
    const codes = new Set([...stored, ...imported])
    const wholeKey = key ? [...key, ...newKeyRows] : []
    if (wholeKey.some(([, code]) => codes.has(code)))
      return { by: 'key', keyFingerprint: await fingerprintOf(context, wholeKey, codes) }
    if (by === 'key' || by === 'unknown' || ![...codes].some(isPseudonym))
      return known.pseudonymisation
    const usedDates = unrecognised.some((patient) => needsPseudonym(patient) && patient.birthDate)
    const derivedFrom = usedDates ? 'id and birth date' : (by ?? 'id')
    const isForeign = patients.some(({ id }) => isPseudonym(id) && !stored.has(id))
    return { by: isForeign ? 'unknown' : derivedFrom, keyFingerprint: null }
  }
  return { codes: new Map(rows), newKeyRows, remember, questions }
}
