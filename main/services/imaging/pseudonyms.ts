import { randomBytes, scrypt } from 'node:crypto'
import { isAbsolute, relative, sep } from 'node:path'
import { type Exam, isPseudonym } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { KeyRow } from '../../contract/jobs/imaging'
import type { NewExam } from '../../store/queries/exams'
import type { Context } from '../context'
import type { PlannedPatient } from './plan-folder'

const pseudonymOf = (bytes: Buffer): string => `P-${bytes.toString('hex').toUpperCase()}`
const pseudonymBytes = 6

/**
 * With no key to look in, a pseudonym must come out the same at each import. The birth date and
 * a slow hash put it out of reach of anyone who tries hospital numbers in turn.
 */
function derivedPseudonym({ id, birthDate }: PlannedPatient): Promise<string> {
  return new Promise((resolve, reject) => {
    scrypt(`${id}\n${birthDate}`, 'gyrus-pseudonym/1', pseudonymBytes, (error, bytes) => {
      if (error) reject(error)
      else resolve(pseudonymOf(bytes))
    })
  })
}

export interface Codes {
  /** What each patient is called in the workspace, by their id in the source. */
  readonly codes: ReadonlyMap<string, string>
  readonly newKeyRows: readonly KeyRow[]
}

export async function assignCodes(
  context: Context,
  patients: readonly PlannedPatient[],
  keyPath: string | undefined,
  knownCodes: ReadonlySet<string>,
): Promise<Codes> {
  const within = keyPath === undefined ? '..' : relative(context.workspace().path, keyPath)
  if (within.split(sep)[0] !== '..' && !isAbsolute(within)) {
    throw new InputError(`${keyPath}: the key would travel with the workspace. Save it outside.`)
  }
  const key = new Map(keyPath ? await context.run('imaging.readKey', { path: keyPath }) : [])
  const codeOf = async (patient: PlannedPatient): Promise<string> => {
    const listed = key.get(patient.id)
    if (listed !== undefined) return listed
    if (!patient.getsPseudonym) return patient.id
    const derived = await derivedPseudonym(patient)
    return keyPath && !knownCodes.has(derived) ? pseudonymOf(randomBytes(pseudonymBytes)) : derived
  }
  const rows = await Promise.all(
    patients.map(async (patient): Promise<KeyRow> => [patient.id, await codeOf(patient)]),
  )
  const twice = rows.find(
    ([id, code]) => code !== id && knownCodes.has(id) && !knownCodes.has(code),
  )
  if (twice) {
    throw new InputError(
      'A patient who would get a pseudonym is in the cohort already under their own id. Keep the ids, or import into a new cohort.',
    )
  }
  return {
    codes: new Map(rows),
    newKeyRows: rows.filter(([id, code]) => code !== id && !key.has(id)),
  }
}

/** Without their key, patients who have a pseudonym would be imported a second time, and then span folds. */
export function refuseSecondIdentity(
  exams: readonly NewExam[],
  stored: ReadonlyMap<string, readonly Exam[]>,
): void {
  const holders = new Map(
    [...stored].flatMap(([code, own]) =>
      own.flatMap(({ scans }) => scans.map(({ key }) => [key, code] as const)),
    ),
  )
  for (const { patient, scans } of exams.filter(({ patient }) => !stored.has(patient))) {
    const holder = scans.map(({ key }) => holders.get(key)).find(Boolean)
    if (holder && [holder, patient].some(isPseudonym)) {
      throw new InputError(
        `These scans are in the cohort already, as ${holder}. Import with the same --key and --ids as before.`,
      )
    }
  }
}
