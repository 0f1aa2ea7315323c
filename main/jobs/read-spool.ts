import { closeSync, openSync, readSync } from 'node:fs'
import { MachineFault } from '../contract/errors'
import type { Span } from '../contract/spool'

/** Opens a spool file, and gives `work` a function that reads one result from it. */
export function readSpool<Result>(
  path: string,
  work: (read: (span: Span) => ArrayBuffer) => Result,
): Result {
  const file = openSync(path, 'r')
  try {
    return work(({ start, byteLength }) => {
      const bytes = new Uint8Array(byteLength)
      if (readSync(file, bytes, { position: start }) === byteLength) return bytes.buffer
      throw new MachineFault(`${path} was cut short. Run again; finished work is kept.`)
    })
  } finally {
    closeSync(file)
  }
}
