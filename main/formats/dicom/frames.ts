import { cross } from '../../engine/image/geometry'
import { type Vec3, vec3 } from '../../engine/image/volume'
import { FileError } from '../image/file-error'
import { norm, scaled } from '../image/grid-from-axes'
import { checkSize } from '../image/limits'
import { DamagedDicom, type Dataset } from './dataset'
import type { Keyword } from './tags'

/**
 * Finds the data set that holds a functional group: the frame's, the shared one, or the file itself
 * if it is not enhanced.
 */
export type Frame = (group: Keyword) => Dataset

export interface PixelFormat {
  readonly columns: number
  readonly rows: number
  readonly frameCount: number
  readonly bitsAllocated: number
  readonly bitsStored: number
  readonly isSigned: boolean
}

export function pixelFormat(path: string, file: Dataset): PixelFormat {
  const short = (keyword: Keyword): number => file.binary(keyword, 'uint16') ?? 0
  const bitsAllocated = short('BitsAllocated')
  if (![1, 8, 16, 32].includes(bitsAllocated))
    throw new DamagedDicom(path, file.text('SeriesInstanceUID'))
  const [columns, rows] = [short('Columns'), short('Rows')]
  const frameCount = file.number('NumberOfFrames') ?? 1
  checkSize(path, [columns, rows, frameCount], 1, bitsAllocated / 8)
  const bitsStored = Math.min(short('BitsStored') || bitsAllocated, bitsAllocated)
  const isSigned = short('PixelRepresentation') === 1
  return { columns, rows, frameCount, bitsAllocated, bitsStored, isSigned }
}

export function framesOf(file: Dataset): Frame[] {
  const shared = file.item('SharedFunctionalGroupsSequence')
  const own = file.items('PerFrameFunctionalGroupsSequence')
  if (own.length === 0) return [(group) => shared?.item(group) ?? file]
  return own.map((frame) => (group) => frame.item(group) ?? shared?.item(group) ?? file)
}

/** Where a rectangle of pixels lies. */
export interface Plane {
  readonly positionMm: Vec3
  /** From one column to the next, and from one row to the next. */
  readonly steps: readonly [Vec3, Vec3]
  readonly pixelMm: readonly [number, number]
}

export function planeOf(path: string, frame: Frame): Plane {
  const position = frame('PlanePositionSequence').numbers('ImagePositionPatient')
  const cosines = frame('PlaneOrientationSequence').numbers('ImageOrientationPatient')
  // PixelSpacing gives the distance between rows first.
  const [rowMm, columnMm] = frame('PixelMeasuresSequence').numbers('PixelSpacing')
  const step = (first: number, mm: number): Vec3 => {
    const direction = vec3((axis) => cosines[first + axis])
    return scaled(direction, mm / norm(direction))
  }
  const positionMm = vec3((axis) => position[axis])
  const steps = [step(0, columnMm), step(3, rowMm)] as const
  if (
    ![...positionMm, ...normalOf({ steps })].every(Number.isFinite) ||
    !(rowMm > 0 && columnMm > 0)
  ) {
    throw new FileError(
      path,
      'it does not say where its pixels lie in the patient, as with a screenshot. Export the original series.',
    )
  }
  return { positionMm, steps, pixelMm: [columnMm, rowMm] }
}

export function normalOf({ steps }: Pick<Plane, 'steps'>): Vec3 {
  const normal = cross(...steps)
  return scaled(normal, 1 / norm(normal))
}

/** Allows a tolerance, since scanners round the direction cosines separately in each slice. */
export function areParallel(a: Plane, b: Plane): boolean {
  return a.steps.every((step, i) =>
    step.every((mm, axis) => Math.abs(mm - b.steps[i][axis]) < 1e-3 * a.pixelMm[i]),
  )
}
