import type { TechnicalTags } from '../../contract/images'
import { fileSize } from '../image/file-bytes'
import { FileError } from '../image/file-error'
import { DamagedDicom, type Dataset, readHeader } from './dataset'
import { areParallel, framesOf } from './frames'
import { type Identity, identityOf, withoutIdentity } from './identity'
import { type Slice, slicesOf } from './slices'
import { technicalTags } from './technical-tags'

/** What the files of one series have in common. */
export interface SeriesHeader {
  readonly identity: Identity
  readonly studyUid: string
  /** Date and time, in a form that sorts as text. */
  readonly studyStart: string
  readonly seriesUid: string
  readonly seriesNumber: number
  readonly description: string
  readonly protocol: string
  readonly contrastAgent: string
  readonly tags: TechnicalTags
}

/** Parallel slices of one kind: a volume or a dynamic series, if none is missing. */
export interface Stack {
  readonly header: SeriesHeader
  readonly slices: Slice[]
}

export interface SegmentationFile {
  readonly header: SeriesHeader
  readonly path: string
  readonly drawnOnUid: string
}

const scanClass = /^1\.2\.840\.10008\.5\.1\.4\.1\.1\.(2|2\.[12]|4|4\.[14]|128)$/
const directoryClass = '1.2.840.10008.1.3.10'

/**
 * The contrast agent's name, `yes` if only a code or a dose is present, or `no` if it has not been
 * given yet.
 */
function contrastAgentOf(file: Dataset): string {
  const [frame] = framesOf(file)
  if (frame('ContrastBolusUsageSequence').text('ContrastBolusAgentAdministered') === 'NO')
    return 'no'
  const isGiven =
    file.item('ContrastBolusAgentSequence') ??
    (file.number('ContrastBolusVolume') || file.number('ContrastBolusTotalDose'))
  return file.text('ContrastBolusAgent') || (isGiven ? 'yes' : '')
}

function seriesHeader(file: Dataset): SeriesHeader {
  const identity = identityOf(file)
  return {
    identity,
    studyUid: file.text('StudyInstanceUID'),
    studyStart: `${file.text('StudyDate')} ${file.text('StudyTime')}`,
    seriesUid: file.text('SeriesInstanceUID'),
    seriesNumber: file.number('SeriesNumber') ?? 0,
    description: withoutIdentity(file.text('SeriesDescription'), identity),
    protocol: withoutIdentity(file.text('ProtocolName'), identity),
    contrastAgent: contrastAgentOf(file),
    tags: technicalTags(file),
  }
}

function drawnOnUid(file: Dataset): string {
  const series =
    file.item('ReferencedSeriesSequence') ??
    file
      .item('ReferencedFrameOfReferenceSequence')
      ?.item('RTReferencedStudySequence')
      ?.item('RTReferencedSeriesSequence')
  return series?.text('SeriesInstanceUID') ?? ''
}

function isTruncated(path: string, file: Dataset): boolean {
  const pixels = file.element('PixelData')
  if (!pixels) {
    const sopClass = file.text('SOPClassUID') || file.text('MediaStorageSOPClassUID')
    return scanClass.test(sopClass) || (file.text('Modality') === '' && sopClass !== directoryClass)
  }
  const isDeflated = file.text('TransferSyntaxUID').endsWith('.99')
  const end = pixels.dataOffset + pixels.length - file.addedBytes
  return !isDeflated && !pixels.hadUndefinedLength && end > fileSize(path)
}

/** Groups DICOM files by their headers. Only the few values that place each file are kept. */
export class Catalogue {
  readonly segmentations: SegmentationFile[] = []
  readonly damaged: DamagedDicom[] = []
  /** Valid files that belong to no volume, such as screenshots and colour maps. */
  readonly unusable: FileError[] = []
  private readonly headers = new Map<string, SeriesHeader>()
  private readonly byKind = new Map<string, Stack[]>()
  private readonly seen = new Set<string>()
  /** Headers range from 1 kB to megabytes, but neighbouring files have similar lengths. */
  private lastHeaderBytes = 0

  get stacks(): Stack[] {
    return [...this.byKind.values()].flat()
  }

  add(path: string): void {
    try {
      const file = readHeader(path, this.lastHeaderBytes)
      this.lastHeaderBytes = file.element('PixelData')?.dataOffset ?? 0
      if (isTruncated(path, file)) throw new DamagedDicom(path, file.text('SeriesInstanceUID'))
      this.addFile(path, file)
    } catch (error) {
      if (!(error instanceof FileError)) throw error
      if (error instanceof DamagedDicom) this.damaged.push(error)
      else this.unusable.push(error)
    }
  }

  private addFile(path: string, file: Dataset): void {
    const isSegmentation = ['SEG', 'RTSTRUCT'].includes(file.text('Modality'))
    if (!isSegmentation && !file.element('PixelData')) return
    const series = (['PatientID', 'StudyInstanceUID', 'SeriesInstanceUID', 'SeriesNumber'] as const)
      .map((keyword) => file.text(keyword))
      .join('|')
    const header = this.headers.get(series) ?? seriesHeader(file)
    this.headers.set(series, header)
    if (isSegmentation) {
      if (!this.isNew(`${series}|${file.text('SOPInstanceUID')}`)) return
      this.segmentations.push({ header, path, drawnOnUid: drawnOnUid(file) })
      return
    }
    const slices = slicesOf(path, file)
    // Skip duplicate files. The UID alone is not enough, since some anonymisers give every file the
    // same UID.
    const [{ instanceUid, positionMm, time, kind }] = slices
    if (instanceUid && !this.isNew(JSON.stringify([series, instanceUid, positionMm, time, kind])))
      return
    for (const slice of slices) {
      const key = [series, slice.kind, slice.columns, slice.rows].join('|')
      const stacks = this.byKind.get(key) ?? []
      const stack = stacks.find((other) => areParallel(other.slices[0], slice))
      if (stack) stack.slices.push(slice)
      else stacks.push({ header, slices: [slice] })
      this.byKind.set(key, stacks)
    }
  }

  private isNew(key: string): boolean {
    return this.seen.size < this.seen.add(key).size
  }
}
