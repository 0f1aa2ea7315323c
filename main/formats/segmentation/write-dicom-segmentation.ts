import type { DicomFormat } from '../../contract/api/imaging'
import type { Label, Segmentation } from '../../engine/image/volume'
import type { Layout } from '../dicom/layout'
import { sourceSeries } from '../dicom/write-dicom'
import { FileError } from '../image/file-error'
import { writeAtomically } from '../write-atomically'
import type { AlgorithmType, DrawnSegment } from './drawn-segment'
import { encodeDicomSeg } from './write-dicom-seg'
import { encodeRtStruct } from './write-rtstruct'

/** Okabe and Ito's colours, for labels that have none. */
const colours = ['#d55e00', '#009e73', '#f0e442', '#0072b2', '#cc79a7', '#56b4e9', '#e69f00']

/**
 * Extracts each of the series' slices from the grid, which is larger if the series was resampled.
 */
function framesOf(
  { grid, layers }: Segmentation,
  label: Label,
  { positions, corners }: Layout,
): DrawnSegment['frames'] {
  const [width, height] = grid.size
  const voxels = layers[label.layer]
  return positions.flatMap(([{ columns, rows }], slice) => {
    const [left, top, z] = corners?.[slice].map(Math.round) ?? [0, 0, slice]
    const pixels = new Uint8Array(columns * rows)
    for (let y = 0, at = 0; y < rows; y++) {
      const start = left + width * (top + y + height * z)
      for (let x = 0; x < columns; x++) pixels[at++] = Number(voxels[start + x] === label.value)
    }
    return pixels.includes(1) ? [{ slice, pixels }] : []
  })
}

/**
 * Writes a segmentation on a DICOM series' grid as an object that refers to that series. The file
 * has the same patient identifiers as the series, so that an archive can file it.
 */
export async function writeDicomSegmentation(
  path: string,
  segmentation: Segmentation,
  series: Layout,
  format: DicomFormat,
  algorithm: AlgorithmType = 'SEMIAUTOMATIC',
): Promise<void> {
  const segments = segmentation.labels
    .map((label, index) => ({
      label,
      colour: [...Buffer.from((label.colour ?? colours[index % colours.length]).slice(1), 'hex')],
      frames: framesOf(segmentation, label, series),
    }))
    .filter(({ frames }) => frames.length > 0)
  if (segments.length === 0)
    throw new FileError(path, 'the mask is empty, and DICOM cannot hold an empty one.')
  const slices = series.positions.map(([first]) => first)
  const source = sourceSeries('The source series', slices)
  await writeAtomically(
    path,
    format === 'rtstruct'
      ? encodeRtStruct(source, segments, algorithm)
      : encodeDicomSeg(source, segments, series.grid.spacingMm[2], algorithm),
  )
}
