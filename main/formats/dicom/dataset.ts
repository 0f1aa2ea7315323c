import { inflateRawSync } from 'node:zlib'
import parser, { type DataSet, type Element } from 'dicom-parser'
import { readBytes } from '../image/file-bytes'
import { FileError, truncated } from '../image/file-error'
import { decodeText } from './character-sets'
import { type Keyword, tags } from './tags'

const implicitSyntax = '1.2.840.10008.1.2'
const explicitSyntax = '1.2.840.10008.1.2.1'
const maxHeaderBytes = 1 << 28

/**
 * DICOM attributes by keyword, decoded on demand. Absent and empty attributes are treated alike.
 */
export class Dataset {
  constructor(
    private readonly parsed: DataSet,
    /** The Specific Character Set of the data set that holds this one. */
    private readonly inheritedSets = '',
    /** The length of the preamble that was added so that a file without one could be parsed. */
    readonly addedBytes = 0,
  ) {}

  element(keyword: Keyword): Element | undefined {
    return this.parsed.elements[tags[keyword]]
  }

  /** From the start of a value to the end of what was read. */
  bytesFrom({ dataOffset }: Element): Buffer {
    return (this.parsed.byteArray as Buffer).subarray(dataOffset)
  }

  bytes(keyword: Keyword): Buffer | undefined {
    const element = this.element(keyword)
    return element && this.bytesFrom(element).subarray(0, element.length)
  }

  private get characterSets(): string {
    return this.parsed.string(tags.SpecificCharacterSet) ?? this.inheritedSets
  }

  text(keyword: Keyword): string {
    const bytes = this.bytes(keyword)
    const isAscii = bytes?.every((byte) => byte < 0x80 && byte !== 0x1b)
    const text =
      bytes && (isAscii ? bytes.toString('latin1') : decodeText(bytes, this.characterSets))
    return text?.replaceAll('\0', '').trim() ?? ''
  }

  numbers(keyword: Keyword): number[] {
    const text = this.text(keyword)
    return text === '' ? [] : text.split('\\').map(Number)
  }

  /** A number that is written as text (DS, IS). */
  number(keyword: Keyword): number | undefined {
    const value = Number.parseFloat(this.text(keyword))
    return Number.isFinite(value) ? value : undefined
  }

  /** A number that is written in binary (US, UL, FL, FD). */
  binary(keyword: Keyword, type: 'uint16' | 'uint32' | 'float' | 'double'): number | undefined {
    const element = this.element(keyword)
    const width = { uint16: 2, uint32: 4, float: 4, double: 8 }[type]
    const isWhole = element && element.length >= width && this.bytesFrom(element).length >= width
    return isWhole ? this.parsed[type](tags[keyword]) : undefined
  }

  items(keyword: Keyword): Dataset[] {
    const element = this.element(keyword)
    if (!element) return []
    return (element.items ?? this.untypedItems(element)).flatMap(({ dataSet }) =>
      dataSet ? [new Dataset(dataSet, this.characterSets)] : [],
    )
  }

  item(keyword: Keyword): Dataset | undefined {
    return this.items(keyword)[0]
  }

  /**
   * Parses a sequence whose VR the file does not state, which the parser skips. A PACS often does
   * this to private sequences.
   */
  private untypedItems(element: Element): Element[] {
    const { littleEndianByteArrayParser: order, ByteStream } = parser
    const sequence = {
      ...element,
      length: element.hadUndefinedLength ? 2 ** 32 - 1 : element.length,
    }
    try {
      const stream = new ByteStream(order, this.parsed.byteArray, element.dataOffset)
      parser.readSequenceItemsImplicit(stream, sequence)
      return sequence.items ?? []
    } catch {
      return []
    }
  }
}

export class DamagedDicom extends FileError {
  constructor(
    path: string,
    /** Empty if the file ends before the UID. */
    readonly seriesUid: string,
    reason = truncated(path).reason,
  ) {
    super(path, reason)
  }
}

function inflater(bytes: Uint8Array, start: number): Buffer {
  const body = inflateRawSync(bytes.subarray(start), { maxOutputLength: maxHeaderBytes })
  return Buffer.concat([bytes.subarray(0, start), body])
}

/**
 * Parses up to the pixel data. On failure, the parser throws an object with what it has read so
 * far.
 */
function parse(bytes: Buffer): { dataset?: Dataset; isValid: boolean } {
  const lacksMagic = bytes.toString('latin1', 128, 132) !== 'DICM'
  const lacksPreamble = lacksMagic && bytes[0] === 2
  const file = lacksPreamble
    ? Buffer.concat([Buffer.alloc(128), Buffer.from('DICM'), bytes])
    : bytes
  const statesTypes = /^[A-Z]{2}$/.test(bytes.toString('latin1', 4, 6))
  const TransferSyntaxUID = statesTypes ? explicitSyntax : implicitSyntax
  try {
    const parsed = parser.parseDicom(file, {
      untilTag: tags.PixelData,
      inflater,
      TransferSyntaxUID,
    })
    const dataset = new Dataset(parsed, '', file.length - bytes.length)
    // The parser only warns about a truncated sequence, and skips a truncated value, so check for
    // both.
    const overruns = ({ tag, dataOffset, length }: Element): boolean =>
      tag !== tags.PixelData && dataOffset + length > parsed.byteArray.length
    const isCut = parsed.warnings.some((warning) => /^eof.*undefined length/.test(warning))
    return { dataset, isValid: !isCut && !Object.values(parsed.elements).some(overruns) }
  } catch (thrown) {
    const { dataSet } = thrown as { dataSet?: DataSet }
    return { dataset: dataSet && new Dataset(dataSet), isValid: false }
  }
}

/** An unreadable file may be a slice, so report it as damaged and do not skip it. */
function readStart(path: string, length: number): Buffer {
  try {
    return readBytes(path, length)
  } catch (error) {
    throw error instanceof FileError ? new DamagedDicom(path, '', error.reason) : error
  }
}

function readFrom(path: string, firstLength: number): Dataset {
  for (let length = firstLength; ; length *= 4) {
    const bytes = readStart(path, length)
    const { dataset, isValid } = parse(bytes)
    const isAll = bytes.length < length
    if (dataset && isValid && (isAll || dataset.element('PixelData'))) return dataset
    if (isAll || length >= maxHeaderBytes) {
      throw new DamagedDicom(path, dataset?.text('SeriesInstanceUID') ?? '')
    }
  }
}

/** Reads the header and little more. One read is enough if it is about `expectedBytes` long. */
export function readHeader(path: string, expectedBytes = 0): Dataset {
  return readFrom(path, expectedBytes + 4096)
}

export const readDataset = (path: string): Dataset => readFrom(path, Infinity)
