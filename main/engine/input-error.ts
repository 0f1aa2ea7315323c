import { about, causeOf, type Message, messageOf, type Note, type Remedy } from './message'

/**
 * A fault in what the user supplied, as opposed to a bug. Its message names the file or setting and
 * the cause, and its remedies say what to do.
 */
export class InputError extends Error {
  override readonly name = 'InputError'
  readonly note: Message

  constructor(cause: Note, ...remedies: readonly Remedy[]) {
    super(causeOf(cause))
    const note = messageOf(cause)
    this.note = { ...note, remedies: [...note.remedies, ...remedies] }
  }

  /** The same error, with the file or the patient that it is about before its cause. */
  about(subject: string): InputError {
    return new InputError(about(subject, this.note))
  }
}
