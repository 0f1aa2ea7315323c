import { isAbsolute } from 'node:path'
import { InputError } from '../contract/errors'
import { isWithin } from '../services/workspace/files'

const pathKey = /^paths?$|Paths?$/
const deepestNesting = 64

/** The files and folders that the user chose, which are all that the page may name. */
export class ChosenPaths {
  private readonly roots = new Set<string>()

  admit(path: string): string {
    this.roots.add(path)
    return path
  }

  /** Refuses a call's input if it names, at any depth, a path that was not chosen. */
  check(value: unknown, isPath = false, depth = 0): void {
    if (depth > deepestNesting) throw new InputError('The request is nested too deeply.')
    if (typeof value === 'string') {
      if (isPath && !this.holds(value)) {
        throw new InputError(`${value} was not chosen in this window. Choose it, or drop it here.`)
      }
    } else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value)) {
      for (const [key, item] of Object.entries(value)) {
        this.check(item, isPath || pathKey.test(key), depth + 1)
      }
    }
  }

  private holds(path: string): boolean {
    return isAbsolute(path) && [...this.roots].some((root) => isWithin(root, path))
  }
}
