import { createHash } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import * as z from 'zod'
import { InputError } from '../contract/errors'

/** A kind of JSON file that is sent between sites, with a version and a checksum around its content. */
export interface SealedFormat<Content> {
  readonly format: string
  readonly version: number
  /** What messages call it: "model". */
  readonly noun: string
  /** The advice to give if the file is of another kind. */
  readonly advice: string
  readonly limits: { readonly bytes: number; readonly depth: number }
  readonly schema: z.ZodType<Content>
  /** Brings the content of an earlier version up to date. */
  readonly upgrade?: (content: unknown, version: number) => unknown
}

/**
 * Hashes the content as compact JSON, so that reformatting the file does not change the checksum.
 */
function fingerprintOf(content: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify(content ?? null))
    .digest('hex')
}

/** Writes one line per section, so that the file is easy to inspect in an editor. */
export function seal(
  { format, version }: SealedFormat<unknown>,
  content: object,
): { text: string; fingerprint: string } {
  const fingerprint = fingerprintOf(content)
  const sections = Object.entries(content).map(([key, own]) => `"${key}":${JSON.stringify(own)}`)
  const head = `"format":"${format}","version":${version},"sha256":"${fingerprint}"`
  return { text: `{${head},"content":{\n${sections.join(',\n')}\n}}\n`, fingerprint }
}

function isTooDeep(text: string, limit: number): boolean {
  let [depth, quoted] = [0, false]
  for (let at = 0; at < text.length; at++) {
    const character = text[at]
    if (character === '"') quoted = !quoted
    else if (quoted) at += Number(character === '\\')
    else if (character === ']' || character === '}') depth--
    else if ((character === '[' || character === '{') && ++depth > limit) return true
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

export function damaged(path: string, cause: string): InputError {
  return new InputError(`${path} is damaged: ${cause}. Ask for a fresh copy, or export it again.`)
}

/** Validates a whole file before any of it is used. Nothing in it is ever run as code. */
export function unseal<Content>(
  { format, version, noun, advice, limits, schema, upgrade }: SealedFormat<Content>,
  path: string,
  text: string,
): { content: Content; fingerprint: string } {
  const envelope = z.object({
    format: z.literal(format),
    version: z.int().min(1),
    sha256: z.unknown(),
    content: z.unknown(),
  })
  const { data } = envelope.safeParse(isTooDeep(text, limits.depth) ? null : parsedOrNull(text))
  if (!data) {
    throw text.slice(0, 100).includes(format)
      ? damaged(path, 'it is cut short or garbled')
      : new InputError(`${path} is not a Gyrus ${noun} file. ${advice}`)
  }
  if (data.version > version) {
    throw new InputError(
      `${path} is from a newer Gyrus: its format is version ${data.version}, and this release reads up to ${version}. Update Gyrus.`,
    )
  }
  const fingerprint = fingerprintOf(data.content)
  if (fingerprint !== data.sha256) throw damaged(path, 'its content does not match its checksum')
  const parsed = schema.safeParse(upgrade ? upgrade(data.content, data.version) : data.content)
  if (parsed.success) return { content: parsed.data, fingerprint }
  const [{ path: place, message }] = parsed.error.issues
  throw new InputError(
    `${path} is damaged, or needs a newer Gyrus: ${`${['content', ...place].join('.')}: ${message}`.slice(0, 300)}. Update Gyrus, or ask for a fresh copy.`,
  )
}

export async function readSealedText(
  { noun, advice, limits }: SealedFormat<unknown>,
  path: string,
): Promise<string> {
  const stats = await stat(path).catch(() => null)
  if (!stats?.isFile()) throw new InputError(`${path} is not a file. Check the ${noun}'s path.`)
  if (stats.size > limits.bytes) {
    throw new InputError(
      `${path} is larger than a ${noun} file may be (${limits.bytes / 2 ** 20} MB). ${advice}`,
    )
  }
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`${path} cannot be read (${code}). Check that you may read it.`)
  })
  return new TextDecoder().decode(bytes)
}
