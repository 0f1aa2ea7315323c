import { realpathSync } from 'node:fs'
import type { Volume } from '../../engine/image/volume'
import { FileError } from './file-error'
import { fromItkImage } from './itk-image'
import { archiveAt } from './zip-archive'

type Reader = 'nrrdReadImageNode' | 'metaReadImageNode' | 'gdcmReadImageNode'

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
  const { exitCode } = process
  const { log, error } = console
  // A failing pipeline prints paths and header text, throws a bare number and sets the exit code.
  console.log = console.error = () => undefined
  const result = await readers[reader](realpathSync(path)).catch(() => undefined)
  Object.assign(console, { log, error })
  process.exitCode = exitCode
  if (!result?.couldRead) {
    throw new FileError(
      path,
      'its voxels cannot be decoded: they are damaged, missing or in an unknown encoding. Export it again.',
    )
  }
  return { ...fromItkImage(result.image), components: result.image.imageType.components }
}
