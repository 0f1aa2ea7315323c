/** One thing that the user can do about a message. Each front words it for itself. */
export interface Remedy {
  /** What to do, as a command with no full stop: "Choose the unit of the times". */
  readonly action: string
  /**
   * The setting that does it: its name in the call, such as `dateOrder`, or its path in the study,
   * such as `analysis.subgroups`.
   */
  readonly setting: string
  /** What to set it to, with commas between the items of a list. With none, the user chooses. */
  readonly value?: string
  /** How the user's own value would look, where that is not plain: `t1ce=NAME`. */
  readonly example?: string
  /** The call that has the setting, where that may not be the running one: `imaging.convert`. */
  readonly call?: string
}

/** Something to tell the user. The cause names no command-line option and no control. */
export interface Message {
  readonly cause: string
  readonly remedies: readonly Remedy[]
  /** Listed under the cause, each with its own remedies. */
  readonly details?: readonly Note[]
}

/** A plain string is the short way to write a message that has no remedy. */
export type Note = string | Message

export function message(cause: string, ...remedies: readonly Remedy[]): Message {
  return { cause, remedies }
}

export function messageOf(note: Note): Message {
  return typeof note === 'string' ? message(note) : note
}

/** The text with no remedies, which is what results and reports keep. */
export function causeOf(note: Note): string {
  const { cause, details = [] } = messageOf(note)
  return [cause, ...details.map(causeOf)].join('\n- ')
}

/** Puts the file or the patient that a message is about before its cause. */
export function about(subject: string, note: Note): Message {
  const whole = messageOf(note)
  return { ...whole, cause: `${subject}: ${whole.cause}` }
}

/** Several sentences as one message, with the remedies of all. */
export function joinMessages(notes: readonly Note[]): Message {
  return message(notes.map(causeOf).join(' '), ...notes.flatMap((note) => messageOf(note).remedies))
}

/**
 * Says where in the study a message's settings are. A part that cannot know its own place writes
 * `.newSite` for one of its parameters, and an empty setting for itself.
 */
export function within(path: string, note: Message): Message {
  const remedies = note.remedies.map((remedy) =>
    /^(\.|$)/.test(remedy.setting) ? { ...remedy, setting: path + remedy.setting } : remedy,
  )
  return { ...note, remedies }
}

/** The first few of many, for a message. */
export function someOf(items: Iterable<string>, most = 15): string {
  const all = [...items]
  const shown = all
    .slice(0, most)
    .map((item) => (item.length > 60 ? `${item.slice(0, 60)}…` : item))
  return (shown.join(', ') || 'none') + (all.length > most ? ` and ${all.length - most} more` : '')
}
