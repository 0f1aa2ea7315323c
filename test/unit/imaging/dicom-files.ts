import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Keyword, tags } from '../../../main/formats/dicom/tags'

type Value = string | number | number[] | Buffer | Attributes[] | undefined
export type Attributes = Partial<Record<Keyword, Value>>

const shorts =
  /^(Rows|Columns|Bits|HighBit|PixelRepresentation|SamplesPerPixel|(Referenced)?SegmentNumber|MaximumFrac|RealWorldValueFirst)/
const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer)

/** Implicit VR little endian, which needs no dictionary. */
function encode(attributes: Attributes): Buffer {
  const entries = Object.entries(attributes).filter(([, value]) => value !== undefined) as [
    Keyword,
    Value,
  ][]
  return Buffer.concat(
    entries
      .sort(([a], [b]) => (tags[a] < tags[b] ? -1 : 1))
      .flatMap(([keyword, value]) => {
        let bytes: Buffer
        if (Buffer.isBuffer(value)) bytes = value
        else if (keyword.endsWith('Sequence') && Array.isArray(value)) {
          const items = (value as Attributes[]).map(encode)
          bytes = Buffer.concat(items.flatMap((item) => [words(0xe000fffe, item.length), item]))
        } else if (shorts.test(keyword)) bytes = Buffer.from(Uint16Array.of(Number(value)).buffer)
        else bytes = Buffer.from([value].flat().join('\\'), 'latin1')
        const tag = Number.parseInt(tags[keyword].slice(1), 16)
        const padding = Buffer.alloc(bytes.length % 2, ' ')
        return [words((tag >>> 16) | (tag << 16), bytes.length + padding.length), bytes, padding]
      }),
  )
}

export function dicomBytes(attributes: Attributes) {
  const syntax = '1.2.840.10008.1.2\0'
  const meta = Buffer.concat([words(0x00100002), Buffer.from(`UI\x12\0${syntax}`)])
  const length = Buffer.concat([words(2), Buffer.from('UL\x04\0'), words(meta.length)])
  return Buffer.concat([Buffer.alloc(128), Buffer.from('DICM'), length, meta, encode(attributes)])
}

export function writeDicom(path: string, attributes: Attributes) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, dicomBytes(attributes))
  return path
}

export const pixels = (...values: number[]) => Buffer.from(Int16Array.from(values).buffer)

let made = 0

/** A synthetic 3 x 2 slice at height `2 z` mm, filled with one value. */
export function slice(z: number, value: number, more: Attributes = {}): Attributes {
  return {
    SOPClassUID: '1.2.840.10008.5.1.4.1.1.4',
    SOPInstanceUID: `2.25.${++made}`,
    Modality: 'MR',
    PatientID: 'S1',
    StudyInstanceUID: '2.25.100',
    SeriesInstanceUID: '2.25.200',
    SeriesDescription: 'Ax FLAIR',
    SeriesNumber: 2,
    ImagePositionPatient: [10, 20, 2 * z],
    ImageOrientationPatient: [1, 0, 0, 0, 1, 0],
    PixelSpacing: [0.5, 0.75],
    Columns: 3,
    Rows: 2,
    BitsAllocated: 16,
    BitsStored: 16,
    PixelRepresentation: 1,
    PixelData: pixels(...Array(6).fill(value)),
    ...more,
  }
}

export function writeSlices(folder: string, slices: Attributes[]) {
  return slices.map((attributes) => writeDicom(join(folder, `IM${++made}`), attributes))
}
