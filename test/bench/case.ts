/** How many times faster than a peer a case must be (`floor`) and should be (`aim`). */
export interface Target {
  /** As the peer script spells it: `pyradiomics`, `pictologics`, `sklearn`, `sksurv`, `simpleitk`. */
  readonly peer: string
  readonly floor?: number
  readonly aim?: number
}

/** A file in `cases/` exports a list of these as `cases`. */
export interface BenchCase {
  /** The peer script's name for the same work. */
  readonly id: string
  readonly peers: readonly Target[]
  /** Reads the inputs, untimed, and returns the work to time. */
  readonly prepare: () => Promise<() => unknown> | (() => unknown)
}
