/** A lower bound on the size of the training data. 0 means unknown. */
export interface Size {
  readonly rowCount: number
  readonly columnCount: number
}

/** A site that a fold tests without having trained on it. */
export interface NewSite {
  readonly site: string
  readonly rowCount: number
}

/** What is known of the training data before any feature is measured. */
export interface Prospect extends Size {
  readonly hasSites: boolean
  readonly newSites: () => readonly NewSite[]
  /** The most rows that one other reader or perturbed mask covers. */
  readonly replicatedRows: number
  /** A sample may become several rows, such as its time points. */
  readonly mayGainRows: boolean
}
