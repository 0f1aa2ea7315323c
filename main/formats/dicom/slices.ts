import { FileError, notGreyscale } from '../image/file-error'
import type { Dataset } from './dataset'
import { type Frame, framesOf, pixelFormat, type Plane, planeOf } from './frames'
import { mosaicTiles, type Tile } from './mosaic'
import { statedCountOf } from './stated-count'
import { scaleOf, type ValueScale } from './value-scale'

/** One slice: a file, a frame of an enhanced file, or a tile of a mosaic. */
export interface Slice extends Plane, Tile, ValueScale {
  readonly path: string
  readonly frame: number
  readonly instanceUid: string
  readonly seriesUid: string
  /** What distinguishes images within a series: type, echo and diffusion weighting. */
  readonly kind: string
  readonly echoTimeMs?: number
  readonly thicknessMm?: number
  /** How many slices the scanner says that it took. */
  readonly statedCount?: number
  readonly time: SliceTime
}

export interface SliceTime {
  readonly index?: number
  readonly indexCount?: number
  readonly seconds?: number
  readonly triggerMs?: number
  readonly acquisition?: number
  readonly instance?: number
}

/** Seconds since 1970, or since midnight where there is no date. */
function toSeconds(date: string, time: string): number | undefined {
  const [, hours, minutes = 0, seconds = 0] = /^(\d\d):?(\d\d)?:?([\d.]+)?/.exec(time) ?? []
  const day = Date.parse(date.replace(/^(\d{4})\.?(\d\d)\.?(\d\d)$/, '$1-$2-$3')) / 1000 || 0
  const total = day + 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds)
  return Number.isFinite(total) ? total : undefined
}

function timeOf(file: Dataset, frame: Frame): SliceTime {
  const content = frame('FrameContentSequence')
  const stamp = content.text('FrameAcquisitionDateTime') || file.text('AcquisitionDateTime')
  return {
    index:
      content.binary('TemporalPositionIndex', 'uint32') ??
      file.number('TemporalPositionIdentifier'),
    indexCount: file.number('NumberOfTemporalPositions'),
    seconds:
      toSeconds(stamp.slice(0, 8), stamp.slice(8)) ??
      toSeconds(file.text('AcquisitionDate'), file.text('AcquisitionTime')),
    triggerMs: file.number('TriggerTime'),
    acquisition: file.number('AcquisitionNumber'),
    instance: file.number('InstanceNumber'),
  }
}

export function echoTimeMs(file: Dataset, frame: Frame): number | undefined {
  return frame('MREchoSequence').binary('EffectiveEchoTime', 'double') ?? file.number('EchoTime')
}

function kindOf(file: Dataset, frame: Frame): string {
  const type = frame('MRImageFrameTypeSequence')
  const maker = file.text('Manufacturer')
  const bValue =
    frame('MRDiffusionSequence').binary('DiffusionBValue', 'double') ??
    (/^siemens/i.test(maker) ? file.number('SiemensBValue') : undefined)
  return [
    type.text('FrameType') || file.text('ImageType'),
    type.text('ComplexImageComponent'),
    /^ge/i.test(maker) ? file.binary('GeImageComponent', 'uint16') : '',
    frame('FrameContentSequence').text('StackID'),
    file.text('EchoNumbers'),
    Math.round(echoTimeMs(file, frame) ?? 0),
    bValue ?? 0,
  ].join('|')
}

export function slicesOf(path: string, file: Dataset): Slice[] {
  if (!/^(MONOCHROME|$)/.test(file.text('PhotometricInterpretation'))) throw notGreyscale(path)
  if ((file.binary('SamplesPerPixel', 'uint16') ?? 1) > 1) throw notGreyscale(path)
  const format = pixelFormat(path, file)
  const frames = framesOf(file)
  if (frames.length !== format.frameCount) {
    throw new FileError(
      path,
      'it does not say where each of its frames lies. Export the original series.',
    )
  }
  const { columns, rows } = format
  const isMosaic = file.text('ImageType').includes('MOSAIC')
  const statedCount = statedCountOf(file)
  return frames.flatMap((frame, index) => {
    const plane = planeOf(path, frame)
    const measures = frame('PixelMeasuresSequence')
    const whole = {
      ...plane,
      ...scaleOf(path, file, frame),
      path,
      frame: index,
      instanceUid: file.text('SOPInstanceUID'),
      seriesUid: file.text('SeriesInstanceUID'),
      kind: kindOf(file, frame),
      echoTimeMs: echoTimeMs(file, frame),
      thicknessMm: measures.number('SpacingBetweenSlices') || measures.number('SliceThickness'),
      statedCount,
      time: timeOf(file, frame),
      columns,
      rows,
      offset: 0,
    }
    if (!isMosaic) return [whole]
    return mosaicTiles(path, file, format, plane).map((tile) => ({ ...whole, ...tile }))
  })
}
