import { readFile, stat } from 'node:fs/promises'
import { parse } from 'yaml'
import { InputError } from '../engine/input-error'

const mostBytes = 2 ** 20

/** A settings file, in YAML or JSON. `intAsBigInt` tells a number written as 1 from one written as 1.0. */
export async function readYaml(path: string, intAsBigInt = false): Promise<unknown> {
  const file = await stat(path).catch(() => null)
  if (!file?.isFile()) throw new InputError(`There is no file ${path}. Check the path.`)
  if (file.size > mostBytes) {
    throw new InputError(`${path} is over 1 MB, far more than any settings file. Check the path.`)
  }
  try {
    // A lone carriage return ends a line in YAML, but the parser would read on as part of a comment.
    const text = (await readFile(path, 'utf8')).replace(/\r\n?/g, '\n')
    return parse(text, { intAsBigInt, merge: true, logLevel: 'error' }) ?? {}
  } catch (error) {
    const [cause] = (error as Error).message.split('\n')
    throw new InputError(`${path} cannot be read as YAML: ${cause.replace(/:$/, '')}.`)
  }
}
