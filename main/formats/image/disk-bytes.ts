import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { withFileErrors, FileError } from './file-error'
import { maxBytes } from './limits'

/** No more than `length` bytes of a file on disk, from `start` on. */
export function diskBytes(path: string, length: number, start = 0): Buffer {
  return withFileErrors(path, () => {
    const file = openSync(path, 'r')
    try {
      const bytes = Math.min(length, fstatSync(file).size - start)
      if (bytes > maxBytes) {
        throw new FileError(path, 'it is past the limit of 2 GiB. Crop or split it.')
      }
      const buffer = Buffer.allocUnsafeSlow(bytes)
      let filled = 0
      for (let got = 1; got > 0 && filled < bytes; filled += got) {
        got = readSync(file, buffer, filled, bytes - filled, start + filled)
      }
      return buffer.subarray(0, filled)
    } finally {
      closeSync(file)
    }
  })
}
