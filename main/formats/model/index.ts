import { createHash } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import * as z from 'zod'
import { InputError } from '../../contract/errors'
import { passesProbe } from '../../engine/model/probe'
import { type ModelFile, modelFile } from './schema'
import { formatVersion, upgradeContent } from './upgrade'

const format = 'gyrus-model'
export const modelLimits = { bytes: 200 * 2 ** 20, depth: 32 } as const

const envelope = z.object({
  format: z.literal(format),
  version: z.int().min(1),
  sha256: z.unknown(),
  content: z.unknown(),
})

export interface OpenModel {
  readonly path: string
  readonly fingerprint: string
  readonly file: ModelFile
  /** As it was read. A copy keeps this, and so its fingerprint, in any later release. */
  readonly text: string
}

/** Of the content as JSON with no spaces, so that changing the file's layout does not damage it. */
function fingerprintOf(content: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify(content ?? null))
    .digest('hex')
}

/** A line for each section, so that an editor shows at once what the file holds. */
export function encodeModel(file: ModelFile): { text: string; fingerprint: string } {
  const content = modelFile.parse(file)
  const fingerprint = fingerprintOf(content)
  const sections = Object.entries(content).map(([key, own]) => `"${key}":${JSON.stringify(own)}`)
  const head = `"format":"${format}","version":${formatVersion},"sha256":"${fingerprint}"`
  return { text: `{${head},"content":{\n${sections.join(',\n')}\n}}\n`, fingerprint }
}

function isTooDeep(text: string): boolean {
  let [depth, quoted] = [0, false]
  for (let at = 0; at < text.length; at++) {
    const character = text[at]
    if (character === '"') quoted = !quoted
    else if (quoted) at += Number(character === '\\')
    else if (character === ']' || character === '}') depth--
    else if ((character === '[' || character === '{') && ++depth > modelLimits.depth) return true
  }
  return false
}

function parsedOrNull(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return null
  }
}

/** Checks all that a file says before any of it is used. Nothing in it is ever run as code. */
export function decodeModel(path: string, text: string): OpenModel {
  const damaged = (cause: string): InputError =>
    new InputError(`${path} is damaged: ${cause}. Ask for a fresh copy, or export it again.`)
  const { data } = envelope.safeParse(isTooDeep(text) ? null : parsedOrNull(text))
  if (!data) {
    throw text.slice(0, 100).includes(format)
      ? damaged('it is cut short or garbled')
      : new InputError(`${path} is not a Gyrus model file. Choose a .gyrus file, as a run writes.`)
  }
  if (data.version > formatVersion) {
    throw new InputError(
      `${path} is from a newer Gyrus: its format is version ${data.version}, and this release reads up to ${formatVersion}. Update Gyrus.`,
    )
  }
  const fingerprint = fingerprintOf(data.content)
  if (fingerprint !== data.sha256) throw damaged('its content does not match its checksum')
  const { data: file, error } = modelFile.safeParse(upgradeContent(data.content, data.version))
  if (error) {
    const [{ path: place, message }] = error.issues
    throw new InputError(
      `${path} is damaged, or needs a newer Gyrus: ${`${['content', ...place].join('.')}: ${message}`.slice(0, 300)}. Update Gyrus, or ask for a fresh copy.`,
    )
  }
  if (file.fitted && !passesProbe(file.fitted.model, file.fitted.probe))
    throw damaged('it does not give the predictions that it stores for its test rows')
  return { path, fingerprint, file, text }
}

export async function readModel(path: string): Promise<OpenModel> {
  const stats = await stat(path).catch(() => null)
  if (!stats?.isFile()) throw new InputError(`${path} is not a file. Check the model's path.`)
  if (stats.size > modelLimits.bytes) {
    throw new InputError(
      `${path} is larger than a model file may be (${modelLimits.bytes / 2 ** 20} MB). Choose a .gyrus file.`,
    )
  }
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`${path} cannot be read (${code}). Check that you may read it.`)
  })
  return decodeModel(path, new TextDecoder().decode(bytes))
}

export function requireFitted({ path, file }: OpenModel): NonNullable<ModelFile['fitted']> {
  if (file.fitted) return file.fitted
  throw new InputError(`${path} cannot predict. ${file.notice}`, {
    action: 'Ask whoever trained it to export it whole',
    setting: 'includeTrainingRows',
    value: 'true',
    call: 'models.export',
  })
}
