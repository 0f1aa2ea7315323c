import { inflateRawSync } from 'node:zlib'
import parser, { type DataSet, type Element } from 'dicom-parser'
import { readBytes } from '../image/file-bytes'
import { FileError, truncated } from '../image/file-error'
import { decodeText } from './character-sets'
import { type Keyword, tags } from './tags'

const implicitSyntax = '1.2.840.10008.1.2'
const explicitSyntax = '1.2.840.10008.1.2.1'
const mostHeaderBytes = 1 << 28

/** Attributes by keyword, decoded when they are asked for. Absent and empty are alike. */
export class Dataset {
  constructor(
    private readonly parsed: DataSet,
    /** The Specific Character Set of the data set that holds this one. */
    private readonly inheritedSets = '',
    /** The length of a preamble that the file lacked, and was given in order to be parsed. */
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

  /** The parser skips a sequence whose type the file does not state, as with private ones after a PACS. */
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
    /** Empty where the file ends before saying. */
    readonly seriesUid: string,
    reason = truncated(path).reason,
  ) {
    super(path, reason)
  }
}

function inflater(bytes: Uint8Array, start: number): Buffer {
  const body = inflateRawSync(bytes.subarray(start), { maxOutputLength: mostHeaderBytes })
  return Buffer.concat([bytes.subarray(0, start), body])
}

/** Parses up to the pixels. The parser throws what it had read, where it had read anything. */
function parse(bytes: Buffer): { dataset?: Dataset; isSound: boolean } {
  const isBare = bytes.toString('latin1', 128, 132) !== 'DICM'
  const lacksPreamble = isBare && bytes[0] === 2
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
    // The parser only warns of a sequence that is cut short, and skips a value that is.
    const overruns = ({ tag, dataOffset, length }: Element): boolean =>
      tag !== tags.PixelData && dataOffset + length > parsed.byteArray.length
    const isCut = parsed.warnings.some((warning) => /^eof.*undefined length/.test(warning))
    return { dataset, isSound: !isCut && !Object.values(parsed.elements).some(overruns) }
  } catch (thrown) {
    const { dataSet } = thrown as { dataSet?: DataSet }
    return { dataset: dataSet && new Dataset(dataSet), isSound: false }
  }
}

/** A file that cannot be read may be a slice, so it counts as damaged and is not passed over. */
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
    const { dataset, isSound } = parse(bytes)
    const isAll = bytes.length < length
    if (dataset && isSound && (isAll || dataset.element('PixelData'))) return dataset
    if (isAll || length >= mostHeaderBytes) {
      throw new DamagedDicom(path, dataset?.text('SeriesInstanceUID') ?? '')
    }
  }
}

/** Reads little more of the file than its header, in one pass if that is about as long as expected. */
export function readHeader(path: string, expectedBytes = 0): Dataset {
  return readFrom(path, expectedBytes + 4096)
}

export const readDataset = (path: string): Dataset => readFrom(path, Infinity)
