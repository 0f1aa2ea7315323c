export type ReportProgress = (done: number, total: number) => void

export type Job<Signature> = Signature extends (input: infer Input) => infer Output
  ? (input: Input, progress: ReportProgress) => Output | Promise<Output>
  : never

/** Each job is loaded on first use, so a worker starts quickly and holds only what it runs. */
export type JobTable<Signatures> = {
  readonly [Name in keyof Signatures]: () => Promise<Job<Signatures[Name]>>
}
