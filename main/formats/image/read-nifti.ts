import type { ImageGeometry } from '../../engine/image/mask-grid'
import { type Grid, vec3, voxelCount, type Voxels } from '../../engine/image/volume'
import { isGzip, readBytes } from './file-bytes'
import { FileError, notGreyscale, truncated } from './file-error'
import type { ImageFile, ImageHeader } from './image-file'
import { inflate, inflateStart } from './inflate'
import { checkSize, maxBytes } from './limits'
import { niftiGeometry } from './nifti-grid'
import {
  bytesPerVoxel,
  splitFrames,
  toVoxels,
  type VoxelType,
  voxelTypeNames,
  voxelTypes,
} from './voxel-bytes'

interface NiftiHeader extends ImageHeader, ImageGeometry {
  readonly grid: Grid
  readonly type: VoxelType
  readonly bigEndian: boolean
  readonly dataOffset: number
  readonly dataBytes: number
  readonly slope: number
  readonly intercept: number
  readonly secondsPerFrame: number | null
}

/** Offset and type of each field that is used, in NIfTI-1 and NIfTI-2. */
// prettier-ignore
const layouts = [
  {
    length: 348, magic: 344, datatype: [70, 'int16'], dim: [40, 'int16'], pixdim: [76, 'float'],
    offset: [108, 'float'], scale: [112, 'float'], units: [123, 'uint8'], codes: [252, 'int16'],
    forms: [256, 'float'],
  },
  {
    length: 540, magic: 4, datatype: [12, 'int16'], dim: [16, 'int64'], pixdim: [104, 'double'],
    offset: [168, 'int64'], scale: [176, 'double'], units: [500, 'int32'], codes: [344, 'int32'],
    forms: [352, 'double'],
  },
] as const

const maxHeaderBytes = layouts[1].length

const complexAndColourCodes = [32, 128, 1792, 2048, 2304]
/** By the bits of xyzt_units. */
const mmPerUnit = [1, 1000, 1, 0.001]
const secondsPerUnit = [NaN, 1, 1e-3, 1e-6]

function layoutOf(start: Buffer): (typeof layouts)[number] | undefined {
  return layouts.find(({ magic }) => /^n\+[12]/.test(start.toString('latin1', magic, magic + 3)))
}

export function isNifti(start: Buffer): boolean {
  return isGzip(start) || layoutOf(start) !== undefined
}

export function parseNiftiHeader(path: string, file: Buffer): NiftiHeader {
  const start = isGzip(file) ? inflateStart(path, file, maxHeaderBytes) : file
  const layout = layoutOf(start)
  if (!layout)
    throw new FileError(path, 'it is gzipped, but holds no NIfTI image. Unpack it first.')
  if (start.length < layout.length) throw truncated(path)
  const bigEndian = start.readInt32LE(0) !== layout.length
  if (bigEndian && start.readInt32BE(0) !== layout.length) throw truncated(path)
  const field = ([offset, type]: readonly [number, VoxelType], count = 1): number[] => [
    ...toVoxels(
      path,
      new Uint8Array(start.subarray(offset, maxHeaderBytes)),
      type,
      count,
      bigEndian,
    ),
  ]

  const dim = field(layout.dim, 8)
  if (!(dim[0] >= 1 && dim[0] <= 7)) throw truncated(path)
  const lengthOf = (axis: number): number => (axis < dim[0] ? dim[axis + 1] : 1)
  const [code] = field(layout.datatype)
  if (complexAndColourCodes.includes(code) || [4, 5, 6].some((axis) => lengthOf(axis) > 1)) {
    throw notGreyscale(path)
  }
  const type = voxelTypeNames.find((name) => voxelTypes[name].nifti === code)
  if (!type) throw new FileError(path, `NIfTI data type ${code} is not read. Save it as float32.`)
  const size = vec3(lengthOf)
  const frameCount = lengthOf(3)
  const dataBytes = checkSize(path, size, frameCount, bytesPerVoxel(type))
  const dataOffset = field(layout.offset)[0] || layout.length + 4
  const offsetFits = dataOffset >= layout.length && dataOffset + dataBytes <= maxBytes
  if (!Number.isInteger(dataOffset) || !offsetFits) throw truncated(path)

  const pixdim = field(layout.pixdim, 8)
  const [units] = field(layout.units)
  const [qformCode, sformCode] = field(layout.codes, 2)
  const forms = field(layout.forms, 18)
  const [slope, intercept] = field(layout.scale, 2)
  const isScaled = Number.isFinite(slope) && slope !== 0
  const seconds = pixdim[4] * secondsPerUnit[(units >> 3) & 7]
  return {
    ...niftiGeometry(path, size, {
      pixdim,
      qformCode,
      sformCode,
      qform: forms.slice(0, 6),
      sform: forms.slice(6),
      mmPerUnit: mmPerUnit[units & 3],
    }),
    size,
    frameCount,
    type,
    bigEndian,
    dataOffset,
    dataBytes,
    slope: isScaled ? slope : 1,
    intercept: isScaled && Number.isFinite(intercept) ? intercept : 0,
    secondsPerFrame: frameCount > 1 && seconds > 0 ? seconds : null,
  }
}

/** Single precision, as in ITK, unless the stored values would not fit in it. */
function rescale(stored: Voxels, slope: number, intercept: number): Voxels {
  if (slope === 1 && intercept === 0) return stored
  const fitsSingle = stored.BYTES_PER_ELEMENT <= 2 || stored instanceof Float32Array
  const values = new (fitsSingle ? Float32Array : Float64Array)(stored.length)
  for (let i = 0; i < values.length; i++) values[i] = stored[i] * slope + intercept
  return values
}

/** `bytes` is a whole file that is not gzipped. */
export function parseNifti(
  path: string,
  bytes: Buffer,
  header = parseNiftiHeader(path, bytes),
): ImageFile {
  const { grid, forms, frameCount, dataOffset, secondsPerFrame, slope, type } = header
  const count = voxelCount(grid) * frameCount
  const stored = toVoxels(path, bytes.subarray(dataOffset), header.type, count, header.bigEndian)
  const frames = splitFrames(rescale(stored, header.slope, header.intercept), frameCount)
  const isStepped = type.includes('int') && slope !== 1
  return {
    grid,
    frames,
    secondsPerFrame,
    ...(forms && { forms }),
    ...(isStepped && { valueStep: Math.abs(slope) }),
  }
}

export async function readNifti(path: string, start: Buffer): Promise<ImageFile> {
  const header = parseNiftiHeader(path, start)
  const length = header.dataOffset + header.dataBytes
  return parseNifti(path, isGzip(start) ? await inflate(path, 0, length) : readBytes(path), header)
}
