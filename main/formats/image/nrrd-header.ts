import { type Grid, vec3 } from '../../engine/image/volume'
import { FileError, notGreyscale, truncated } from './file-error'
import type { ImageHeader } from './image-file'
import { checkSize } from './limits'
import { nrrdGrid, vectors, words } from './nrrd-grid'
import { bytesPerVoxel, type VoxelType } from './voxel-bytes'

export interface NrrdHeader extends ImageHeader {
  readonly grid: Grid
  readonly fields: ReadonlyMap<string, string>
  readonly pairs: ReadonlyMap<string, string>
  readonly type: VoxelType
  readonly dataOffset: number
  readonly dataBytes: number
  /** The frames are the fastest axis, as 3D Slicer keeps layers and sequences. */
  readonly interleaved: boolean
  readonly secondsPerFrame: number | null
}

/** Room for a few thousand segments. */
export const maxHeaderBytes = 1 << 22

/**
 * Gyrus's custom keys. The exact spacing is stored because the axis vectors give it only to within
 * rounding.
 */
export const spacingKey = 'gyrus_spacing_mm'
export const intervalKey = 'gyrus_seconds_per_frame'

const typeSpellings: [VoxelType, RegExp][] = [
  ['int8', /^(signed char|int8(_t)?)$/],
  ['uint8', /^(uchar|unsigned char|uint8(_t)?)$/],
  ['int16', /^((signed )?short( int)?|int16(_t)?)$/],
  ['uint16', /^(ushort|unsigned short( int)?|uint16(_t)?)$/],
  ['int32', /^((signed )?int|int32(_t)?)$/],
  ['uint32', /^(uint|unsigned int|uint32(_t)?)$/],
  ['int64', /^(longlong|(signed )?long long( int)?|int64(_t)?)$/],
  ['uint64', /^(ulonglong|unsigned long long( int)?|uint64(_t)?)$/],
  ['float', /^float$/],
  ['double', /^double$/],
]

export function isNrrd(start: Buffer): boolean {
  return start.toString('latin1', 0, 7) === 'NRRD000'
}

function splitHeader(file: Buffer): Pick<NrrdHeader, 'fields' | 'pairs' | 'dataOffset'> {
  const fields = new Map<string, string>()
  const pairs = new Map<string, string>()
  const head = file.subarray(0, maxHeaderBytes)
  let dataOffset = 0
  while (dataOffset < head.length) {
    const newline = head.indexOf('\n', dataOffset)
    const end = newline < 0 ? head.length : newline
    const line = head.toString('utf8', dataOffset, end).replace(/\r$/, '')
    dataOffset = end + 1
    if (line === '') break
    const [, key, separator, value] = /^([^#].*?)(:=|: )(.*)$/.exec(line) ?? []
    if (separator === ':=') pairs.set(key, value)
    else if (separator) {
      const name = key
        .toLowerCase()
        .replace(/^(data|byte|line|axis)(file|skip|mins|maxs)$/, '$1 $2')
      fields.set(name, name === 'data file' ? value.trim() : value.trim().toLowerCase())
    }
  }
  return { fields, pairs, dataOffset }
}

export function parseNrrdHeader(path: string, file: Buffer): NrrdHeader {
  const text = splitHeader(file)
  const { fields, pairs } = text
  const sizes = words(fields.get('sizes')).map(Number)
  const [type] = typeSpellings.find(([, spelling]) => spelling.test(fields.get('type') ?? '')) ?? []
  if (!type || sizes.length !== Number(fields.get('dimension'))) throw truncated(path)
  if (sizes.length < 2 || sizes.length > 4) {
    throw new FileError(path, `it has ${sizes.length} axes, where an image has 2 to 4.`)
  }
  const kinds = words(fields.get('kinds'))
  const isScalar = (kind: string): boolean => /^(domain|space|time|list|none|\?\?\?)$/.test(kind)
  if (kinds.some((kind, axis) => !isScalar(kind) && sizes[axis] > 1)) throw notGreyscale(path)

  const directions = vectors(fields.get('space directions'))
  const axes = [...sizes.keys()]
  const frameAxis =
    axes.find((axis) => directions[axis]?.length === 0 || /list|time/.test(kinds[axis] ?? '')) ?? 3
  const spatial = axes.filter((axis) => axis !== frameAxis)
  if (spatial.length < 2 || (frameAxis !== 0 && frameAxis < sizes.length - 1)) {
    throw new FileError(path, 'its list axis lies among its spatial axes. Save it as NIfTI.')
  }
  const size = vec3((axis) => sizes[spatial[axis]] ?? 1)
  const frameCount = sizes[frameAxis] ?? 1
  const statedMm = words(pairs.get(spacingKey))
  const seconds = Number(pairs.get(intervalKey))
  return {
    ...text,
    dataBytes: checkSize(path, size, frameCount, bytesPerVoxel(type)),
    grid: nrrdGrid(
      path,
      fields,
      size,
      spatial,
      vec3((axis) => Number(statedMm[axis])),
    ),
    size,
    frameCount,
    type,
    interleaved: frameAxis === 0 && frameCount > 1,
    secondsPerFrame: seconds > 0 ? seconds : null,
  }
}
