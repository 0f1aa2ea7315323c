import { open, rm } from 'node:fs/promises'
import { MachineFault } from '../../contract/errors'
import type { ExamValues, FiledValues } from '../../contract/jobs/studies'

/**
 * Lends `work` a way to put exams' values in a file as they come, so that this process holds none
 * of them and no message carries them all. The file lasts until `work` ends.
 */
export async function withValuesFile<Result>(
  path: string,
  work: (put: (exam: ExamValues) => Promise<FiledValues>) => Promise<Result>,
): Promise<Result> {
  const refuse = ({ message }: Error): never => {
    throw new MachineFault(
      `${path} cannot be written (${message}). Mend the cause and run again; finished work is kept.`,
    )
  }
  const file = await open(path, 'w').catch(refuse)
  let end = 0
  try {
    return await work(async ({ samples, values }) => {
      const start = end
      end += values.byteLength
      const { bytesWritten } = await file.writev([values], start).catch(refuse)
      if (bytesWritten < values.byteLength) refuse(new Error('the disk is full'))
      return { samples, start, length: values.length }
    })
  } finally {
    await file.close()
    await rm(path, { force: true })
  }
}
