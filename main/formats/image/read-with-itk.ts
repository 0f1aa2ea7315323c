import { realpathSync } from 'node:fs'
import pLimit from 'p-limit'
import type { Volume } from '../../engine/image/volume'
import { FileError } from './file-error'
import { fromItkImage } from './itk-image'
import { archiveAt } from './zip-archive'

type Reader = 'nrrdReadImageNode' | 'metaReadImageNode' | 'gdcmReadImageNode'

/** A second reader would take the silence for the console to restore, so they take turns. */
const inTurn = pLimit(1)

/** A failing pipeline prints paths and header text, throws a bare number and sets the exit code. */
function quietly<Result>(read: () => Promise<Result>): Promise<Result | undefined> {
  return inTurn(async () => {
    const { exitCode } = process
    const { log, error } = console
    console.log = console.error = () => undefined
    try {
      return await read().catch(() => undefined)
    } finally {
      Object.assign(console, { log, error })
      process.exitCode = exitCode
    }
  })
}

/** Reads a file whose size has been checked. The voxels hold every frame and component. */
export async function readWithItk(
  path: string,
  reader: Reader,
): Promise<Volume & { readonly components: number }> {
  if (archiveAt(path))
    throw new FileError(
      path,
      'this kind of file is not read within a ZIP archive. Unpack it first.',
    )
  const readers = await import('@itk-wasm/image-io')
  const result = await quietly(() => readers[reader](realpathSync(path)))
  if (!result?.couldRead) {
    throw new FileError(
      path,
      'its voxels cannot be decoded: they are damaged, missing or in an unknown encoding. Export it again.',
    )
  }
  return { ...fromItkImage(result.image), components: result.image.imageType.components }
}
