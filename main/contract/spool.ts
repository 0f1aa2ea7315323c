/** Where a result lies in a spool: a scratch file that a service fills and a job reads. */
export interface Span {
  readonly start: number
  readonly byteLength: number
}
