/**
 * A fault in what the user supplied, as opposed to a bug. Its message is shown as it is, so it
 * names the file or setting, the cause, and what to do.
 */
export class InputError extends Error {
  override readonly name = 'InputError'
}
