import { readFile } from 'node:fs/promises'
import type { CohortData } from '../engine/validation/cohort-data'
import { writeAtomically } from './write-atomically'

// The file that passes a dataset to the workers: a line of JSON, then the bytes of its typed
// arrays, which are read as views with no copy. It is temporary, so the format may change. Folds
// are cached by the file's hash, so equal datasets must give equal bytes.

const arrayTypes = { Float64Array, Int32Array, Uint8Array }

interface Placeholder {
  readonly arrayType?: keyof typeof arrayTypes
  readonly start: number
  readonly length: number
}

/** A view of float64 values must start at a multiple of 8 bytes. */
const aligned = (byteCount: number): number => 8 * Math.ceil(byteCount / 8)

function* padded(pieces: readonly Uint8Array[]): Generator<Uint8Array> {
  for (const piece of pieces) {
    yield piece
    if (piece.length % 8 > 0) yield new Uint8Array(aligned(piece.length) - piece.length)
  }
}

export async function writeDatasetFile(path: string, data: CohortData): Promise<void> {
  const pieces: Uint8Array[] = []
  let end = 0
  const outline = JSON.stringify(data, (_key, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value
    const { buffer, byteOffset, byteLength, length, constructor } = value as Uint8Array
    const start = end
    end += aligned(byteLength)
    pieces.push(new Uint8Array(buffer, byteOffset, byteLength))
    return { arrayType: constructor.name, start, length }
  })
  await writeAtomically(path, padded([Buffer.from(`${outline}\n`), ...pieces]))
}

export async function readDatasetFile(path: string): Promise<CohortData> {
  const bytes = await readFile(path)
  const outlineLength = bytes.indexOf('\n') + 1
  const first = bytes.byteOffset + aligned(outlineLength)
  return JSON.parse(bytes.toString('utf8', 0, outlineLength), (_key, value: Placeholder | null) =>
    value?.arrayType
      ? new arrayTypes[value.arrayType](bytes.buffer, first + value.start, value.length)
      : value,
  ) as CohortData
}
