import type { DicomSelection } from '../../contract/images'
import { allocateLike, type Volume, type Voxels } from '../../engine/image/volume'
import { listFiles } from '../folder/list-files'
import { FileError, truncated } from '../image/file-error'
import type { ImageFile } from '../image/image-file'
import { isDicomFile } from '../image/read-image-file'
import { Catalogue, type SeriesHeader, type Stack } from './catalogue'
import { joinSplitSeries } from './join-split'
import { type Layout, layOut } from './layout'
import { type FilePixels, readPixels } from './pixels'
import { type Interpolation, resampleStack } from './resample-stack'
import type { Slice } from './slices'

export interface DicomSeries extends ImageFile {
  readonly header: SeriesHeader
}

const maxImagesListed = 12

/** A key that distinguishes an image from the others in the same files. */
export function imageKey({ slices }: Stack): string {
  const [{ kind, columns, rows, steps }] = slices
  return [kind, columns, rows, ...steps.flat().map((mm) => Math.round(100 * mm))].join('|')
}

export function stackHeader({ header, slices: [{ echoTimeMs }] }: Stack): SeriesHeader {
  return { ...header, tags: { ...header.tags, ...(echoTimeMs && { EchoTime: echoTimeMs }) } }
}

/** By series number, then in the order of acquisition. */
function imagesIn(path: string, filePaths: readonly string[]): Stack[] {
  const catalogue = new Catalogue()
  for (const filePath of filePaths) catalogue.add(filePath)
  const { damaged, unusable, segmentations } = catalogue
  if (damaged.length > 0) throw damaged[0]
  const stacks = joinSplitSeries(catalogue.stacks)
  if (stacks.length > 0) return stacks.sort((a, b) => a.header.seriesNumber - b.header.seriesNumber)
  if (unusable.length > 0) throw unusable[0]
  const found = segmentations.length > 0 ? 'a segmentation but no scan' : 'no DICOM image'
  throw new FileError(
    path,
    `it holds ${found}. Give an image file, or a folder with one DICOM series.`,
  )
}

/** Descriptions are left out, since a message may be kept in a log. */
function severalImages(path: string, stacks: readonly Stack[]): FileError {
  const listed = stacks.slice(0, maxImagesListed).map(({ header, slices }, index) => {
    const [{ kind, echoTimeMs }] = slices
    const type = kind.split('|')[0].split('\\').slice(2).join(' ').toLowerCase()
    const facts = [`series ${header.seriesNumber}`, type, echoTimeMs && `TE ${echoTimeMs} ms`]
    return `${index + 1} (${[...facts, `${slices.length} slices`].filter(Boolean).join(', ')})`
  })
  return new FileError(
    path,
    `it holds ${stacks.length} images: ${listed.join(', ')}${stacks.length > listed.length ? ', and more' : ''}. Import the folder, or convert one of them.`,
    { action: 'Choose it', setting: 'image', example: 'N', call: 'imaging.convert' },
  )
}

function copySlice({ values, format }: FilePixels, slice: Slice, into: Voxels): void {
  const { columns, rows, slope, intercept } = slice
  const start = slice.frame * format.columns * format.rows + slice.offset
  if (start + (rows - 1) * format.columns + columns > values.length) throw truncated(slice.path)
  for (let y = 0; y < rows; y++) {
    const row = values.subarray(start + y * format.columns, start + y * format.columns + columns)
    if (slope === 1 && intercept === 0) into.set(row, y * columns)
    else for (let x = 0; x < columns; x++) into[y * columns + x] = row[x] * slope + intercept
  }
}

/** Applies each slice's slope and intercept. If no slice is scaled, the stored type is kept. */
async function readFrames(positions: Layout['positions']): Promise<Voxels[]> {
  const byFile = new Map<string, { slice: Slice; z: number; t: number }[]>()
  positions.forEach((group, z) => {
    group.forEach((slice, t) => {
      const places = byFile.get(slice.path) ?? []
      places.push({ slice, z, t })
      byFile.set(slice.path, places)
    })
  })
  const isScaled = positions.flat().some(({ slope, intercept }) => slope !== 1 || intercept !== 0)
  const area = positions[0][0].columns * positions[0][0].rows
  let frames: Voxels[] = []
  for await (const pixels of readPixels(byFile.keys())) {
    const real = pixels.values.BYTES_PER_ELEMENT > 2 ? Float64Array : Float32Array
    if (frames.length === 0) {
      const like = isScaled ? new real() : pixels.values
      frames = positions[0].map(() => allocateLike(like, area * positions.length))
    } else if (![pixels.values.constructor, real, Float64Array].includes(frames[0].constructor)) {
      frames = frames.map((frame) => new Float64Array(frame))
    }
    for (const { slice, z, t } of byFile.get(pixels.path) ?? []) {
      copySlice(pixels, slice, frames[t].subarray(z * area, (z + 1) * area))
    }
  }
  return frames
}

/**
 * The slices of one image in a DICOM file or folder. `choice` is the image's number or a folder
 * scan's selection, and is needed if there are several.
 */
export function findImage(
  path: string,
  choice?: number | DicomSelection,
): Layout & { readonly header: SeriesHeader } {
  const isSelection = typeof choice === 'object'
  const { files, unreadable } = isSelection
    ? { files: choice.filePaths, unreadable: [] }
    : listFiles(path)
  const dicomPaths = isSelection ? files : files.filter(isDicomFile)
  if (dicomPaths.length === 0 && unreadable.length > 0) throw unreadable[0]
  const all = imagesIn(path, dicomPaths)
  const stacks = isSelection
    ? all.filter((stack) => imageKey(stack) === choice.imageKey)
    : all.filter((_, index) => choice === undefined || index === choice - 1)
  if (stacks.length !== 1) throw severalImages(path, all)
  const layout = layOut(path, stacks[0].slices)
  const skipped = new Set(unreadable.map(({ reason }) => `Within it, ${reason}`))
  return { ...layout, notes: [...layout.notes, ...skipped], header: stackHeader(stacks[0]) }
}

export async function readDicom(
  path: string,
  choice?: number | DicomSelection,
  interpolation: Interpolation = 'linear',
): Promise<DicomSeries> {
  const image = findImage(path, choice)
  const { grid, secondsPerFrame, positions, corners, header, notes } = image
  const [[{ columns, rows }]] = positions
  const frames = (await readFrames(positions)).map((frame) =>
    corners ? resampleStack(frame, [columns, rows], corners, grid, interpolation) : frame,
  )
  return {
    grid,
    frames,
    secondsPerFrame,
    header,
    notes,
    acquiredSlices: image.acquiredSlices,
  }
}

export async function readMiddleSlice(path: string, selection: DicomSelection): Promise<Volume> {
  const { grid, positions } = findImage(path, selection)
  const [slice] = positions[positions.length >> 1]
  const [voxels] = await readFrames([[slice]])
  return {
    grid: { ...grid, size: [slice.columns, slice.rows, 1], originMm: slice.positionMm },
    voxels,
  }
}
