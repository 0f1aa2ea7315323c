import { open, rm } from 'node:fs/promises'
import { MachineFault } from '../contract/errors'
import type { Span } from '../contract/spool'

/**
 * Gives `work` a function that appends results to a scratch file, for a later job to read. The
 * results then need not stay in this process's memory, or be sent in one message. The file is
 * deleted when `work` ends.
 */
export async function withSpool<Result>(
  path: string,
  work: (put: (bytes: NodeJS.ArrayBufferView) => Promise<Span>) => Promise<Result>,
): Promise<Result> {
  const refuse = ({ message }: Error): never => {
    throw new MachineFault(
      `${path} cannot be written (${message}). Fix the cause and run again; finished work is kept.`,
    )
  }
  const file = await open(path, 'w').catch(refuse)
  let end = 0
  try {
    return await work(async (bytes) => {
      const span = { start: end, byteLength: bytes.byteLength }
      end += span.byteLength
      const { bytesWritten } = await file.writev([bytes], span.start).catch(refuse)
      if (bytesWritten < span.byteLength) refuse(new Error('the disk is full'))
      return span
    })
  } finally {
    await file.close()
    await rm(path, { force: true })
  }
}
