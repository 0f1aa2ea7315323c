import { isAbsolute } from 'node:path'
import type * as z from 'zod'
import { pathsIn } from '../contract/api/paths'
import { InputError } from '../contract/errors'
import { isWithin } from '../services/workspace/files'

/** The files and folders that the user chose. The page may use only these paths. */
export class ChosenPaths {
  private readonly roots = new Set<string>()

  admit(path: string): string {
    this.roots.add(path)
    return path
  }

  /** Refuses a call's input if it names, at any depth, a path that was not chosen. */
  check(schema: z.ZodType, input: unknown): void {
    const notChosen = pathsIn(schema, input).find(({ path }) => !this.holds(path))
    if (!notChosen) return
    throw new InputError(
      `${notChosen.path} was not chosen in this window. Choose it, or drop it here.`,
    )
  }

  private holds(path: string): boolean {
    return isAbsolute(path) && [...this.roots].some((root) => isWithin(root, path))
  }
}
