import { along } from '../../engine/editing/vectors'
import { dot } from '../../engine/image/geometry'
import { type Vec3, vec3 } from '../../engine/image/volume'
import { FileError } from '../image/file-error'
import type { Dataset } from './dataset'
import { normalOf, type PixelFormat, type Plane } from './frames'

/** The part of a frame's pixels that is one slice. */
export interface Tile {
  readonly positionMm: Vec3
  readonly columns: number
  readonly rows: number
  /** The index in the frame of the tile's first pixel. */
  readonly offset: number
}

/**
 * The numbers of one entry in Siemens' CSA header. An entry starts with a 64-byte name and 20 more
 * bytes. Each item has a 16-byte header, with its length in bytes 4 to 7, followed by its text.
 */
function csaNumbers(header: Buffer, name: string, count: number): number[] {
  const entry = header.indexOf(`${name}\0`)
  const numbers: number[] = []
  for (let at = entry + 84; entry >= 0 && numbers.length < count && at + 16 <= header.length;) {
    const length = header.readUInt32LE(at + 4)
    numbers.push(Number.parseFloat(header.toString('latin1', at + 16, at + 16 + length)))
    at += 16 + 4 * Math.ceil(length / 4)
  }
  return numbers
}

/**
 * The slices of a Siemens mosaic. The header's position is that of the whole mosaic, centred on
 * slice 1.
 */
export function mosaicTiles(path: string, file: Dataset, sheet: PixelFormat, plane: Plane): Tile[] {
  const header = Buffer.concat(
    [file.bytes('SiemensImageHeader'), file.bytes('SiemensImageHeaderMoved')].filter(
      (part) => !!part,
    ),
  )
  const [count] = csaNumbers(header, 'NumberOfImagesInMosaic', 1)
  const stated = csaNumbers(header, 'SliceNormalVector', 3)
  const perSide = Math.ceil(Math.sqrt(count))
  const [columns, rows] = [sheet.columns / perSide, sheet.rows / perSide]
  const normal = normalOf(plane)
  const stepMm =
    Math.sign(
      dot(
        normal,
        vec3((axis) => stated[axis]),
      ),
    ) * (file.number('SpacingBetweenSlices') ?? file.number('SliceThickness') ?? 0)
  if (!stepMm || count > 1024 || !Number.isInteger(columns) || !Number.isInteger(rows)) {
    throw new FileError(
      path,
      "this is a mosaic without Siemens' private header, so the number and order of its slices are unknown. Export it with private tags kept.",
    )
  }
  const shifted = along(plane.positionMm, plane.steps[0], (sheet.columns - columns) / 2)
  const first = along(shifted, plane.steps[1], (sheet.rows - rows) / 2)
  return Array.from({ length: count }, (_, index) => ({
    positionMm: along(first, normal, index * stepMm),
    columns,
    rows,
    offset: Math.floor(index / perSide) * rows * sheet.columns + (index % perSide) * columns,
  }))
}
