import type { Remedy } from './message'

/**
 * A fault in what the user supplied, as opposed to a bug. Its message names the file or setting and
 * the cause, and its remedies say what to do.
 */
export class InputError extends Error {
  override readonly name = 'InputError'
  readonly remedies: readonly Remedy[]

  constructor(cause: string, ...remedies: readonly Remedy[]) {
    super(cause)
    this.remedies = remedies
  }
}
