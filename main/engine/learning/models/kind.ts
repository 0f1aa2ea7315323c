/** The behaviour of one stored form of model. */
export interface ModelKind<M> {
  /** One vector of scores for each output; the model's link turns them into predictions. */
  scores(model: M, columns: readonly Float64Array[], rowCount: number): Float64Array[]
  /** Whether its lengths and indices suit that many inputs and outputs. */
  fits(model: M, inputs: number, outputs: number): boolean
  /** The inputs that it reads, in order, and the same model over those alone. */
  compact?(model: M, inputs: number): { used: number[]; model: M }
}
