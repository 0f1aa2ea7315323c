/** One thing that the user can do about a message. Each front words it for itself. */
export interface Remedy {
  /** What to do, as a command with no full stop: "Choose the unit of the times". */
  readonly action: string
  /** The setting that does it, by its name in the call or the study: `unit`, `dateOrder`. */
  readonly setting: string
  /** What to set it to. With none, the value is the user's to choose. */
  readonly value?: string
}

/** Something to tell the user. The cause names no command-line option and no control. */
export interface Message {
  readonly cause: string
  readonly remedies: readonly Remedy[]
}

export function message(cause: string, ...remedies: readonly Remedy[]): Message {
  return { cause, remedies }
}
