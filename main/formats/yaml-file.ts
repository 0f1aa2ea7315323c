import { readFile, stat } from 'node:fs/promises'
import { type Document, isScalar, parseDocument, visit } from 'yaml'
import { InputError } from '../engine/input-error'

const maxBytes = 2 ** 20

const maxKeys = 20_000

/** The parser's own search for repeated keys compares every pair, which takes minutes for a large file. */
function checkKeys(document: Document): void {
  let count = 0
  visit(document, {
    Map: (_, { items }) => {
      if ((count += items.length) > maxKeys)
        throw new Error(
          `it has over ${maxKeys.toLocaleString('en')} keys, far more than any settings file`,
        )
      const seen = new Set<unknown>()
      for (const { key } of items) {
        if (isScalar(key) && seen.size === seen.add(key.value).size)
          throw new Error(`the key ${String(key.value)} is given twice, and keys must be unique`)
      }
    },
  })
}

/** A settings file, in YAML or JSON. `intAsBigInt` tells a number written as 1 from one written as 1.0. */
export async function readYaml(path: string, intAsBigInt = false): Promise<unknown> {
  const file = await stat(path).catch(() => null)
  if (!file?.isFile()) throw new InputError(`There is no file ${path}. Check the path.`)
  if (file.size > maxBytes) {
    throw new InputError(`${path} is over 1 MB, far more than any settings file. Check the path.`)
  }
  try {
    // A lone carriage return ends a line in YAML, but the parser would treat it as part of a
    // comment.
    const text = (await readFile(path, 'utf8')).replace(/\r\n?/g, '\n')
    const document = parseDocument(text, {
      intAsBigInt,
      merge: true,
      uniqueKeys: false,
      logLevel: 'error',
    })
    if (document.errors.length > 0) throw document.errors[0]
    checkKeys(document)
    return document.toJS() ?? {}
  } catch (error) {
    const [cause] = (error as Error).message.split('\n')
    throw new InputError(`${path} cannot be read as YAML: ${cause.replace(/:$/, '')}.`)
  }
}
