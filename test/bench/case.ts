/** How many times faster than a peer a case must be (`floor`) and should be (`aim`). */
export interface Target {
  /** In process, as the peer script spells it: `pyradiomics`, `pictologics`, `sklearn`, `sksurv`, `simpleitk`. */
  readonly peer: string
  readonly floor?: number
  readonly aim?: number
}

/** A peer for work that the reference data's peer script does not have. */
export interface ScriptedTarget extends Target {
  /** Arguments for the peers' Python. Its last line of output is `{ "seconds": median CPU seconds }`. */
  readonly script: readonly string[]
}

/** Work that is timed in process. A file in `cases/` exports a list of these as `cases`. */
export interface BenchCase {
  /** The peer script's name for the same work. */
  readonly id: string
  readonly peers: readonly (Target | ScriptedTarget)[]
  /** Reads the inputs, untimed, and returns the work to time. */
  readonly prepare: () => Promise<() => unknown> | (() => unknown)
}

/** A program and its arguments. */
export type CommandLine = readonly [program: string, ...args: string[]]

export interface ProcessTarget extends Target {
  /** Called for each run. Returns nothing where the peer is not installed. */
  readonly command: () => CommandLine | undefined
}

/** Gives a path that does not exist yet, in a folder that is removed after the case. */
export type FreshPath = (ending?: string) => string

/** Work that is timed as whole processes. A file in `processes/` exports a list of these as `cases`. */
export interface ProcessCase {
  readonly id: string
  /** The most seconds that Gyrus may take by the wall clock. */
  readonly limitSeconds?: number
  /** Writes the inputs, untimed. */
  readonly prepare: (fresh: FreshPath) => Promise<Commands> | Commands
}

export interface Commands {
  /** Called for each run, so that each can have an empty workspace. */
  readonly ours: () => CommandLine
  readonly peers: readonly ProcessTarget[]
}
