import { cross } from '../../engine/image/geometry'
import { type Grid, type Vec3, vec3 } from '../../engine/image/volume'
import { FileError } from './file-error'
import { eachAxis, gridFromAxes, norm, scaled } from './grid-from-axes'

type Fields = ReadonlyMap<string, string>

const units: readonly (readonly [RegExp, number])[] = [
  [/^(mm|millimet(er|re)s?|pixels?|voxels?|none|unknown|\?*)$/, 1],
  [/^(cm|centimet(er|re)s?)$/, 10],
  [/^(m|met(er|re)s?)$/, 1000],
  [/^([uµμ]m|microns?|micromet(er|re)s?)$/, 1e-3],
  [/^(nm|nanomet(er|re)s?)$/, 1e-6],
  [/^(in|inch(es)?)$/, 25.4],
]

/** The items of a field, each a word or a quoted text that may be empty. */
export const words = (text = ''): string[] =>
  [...text.matchAll(/"([^"]*)"|\S+/g)].map((match) => match.at(1) ?? match[0])

/** `(1,0,0) none` as `[[1, 0, 0], []]`. */
export function vectors(text = ''): number[][] {
  return (text.match(/\([^()]*\)|none/g) ?? []).map((item) =>
    item === 'none' ? [] : item.slice(1, -1).split(',').map(Number),
  )
}

function mmPer(path: string, unit = ''): number {
  const [, mm] = units.find(([spelling]) => spelling.test(unit)) ?? []
  if (mm) return mm
  throw new FileError(path, `its unit of length, "${unit}", is unknown. Save it in millimetres.`)
}

/** An axis of a file that has no space directions. A cell's minimum is its edge, and a node's is its centre. */
function plainAxis(
  path: string,
  fields: Fields,
  axis: number,
  length: number,
): [step: number, start: number] {
  const item = (field: string): string | undefined => words(fields.get(field)).at(axis)
  const [spacing, min, max] = ['spacings', 'axis mins', 'axis maxs'].map((field) =>
    Number(item(field)),
  )
  const isNode = (item('centers') ?? item('centerings')) === 'node'
  const step = spacing || (max - min) / Math.max(length - Number(isNode), 1) || 1
  const mm = mmPer(path, item('units') ?? words(fields.get('space units')).at(axis))
  return [step * mm, (min + (isNode ? 0 : step / 2)) * mm || 0]
}

/** `spatial` has the indices of the file's spatial axes. */
export function nrrdGrid(
  path: string,
  fields: Fields,
  size: Vec3,
  spatial: readonly number[],
  statedMm: Vec3,
): Grid {
  const space = fields.get('space') ?? ''
  const signs = [/^(right|ra)/.test(space), /^(right-anterior|left-anterior|ras|las)/.test(space)]
  const spaceUnits = fields.has('space units')
    ? words(fields.get('space units'))
    : spatial.map((axis) => words(fields.get('units'))[axis])
  const toWorld = (vector: readonly number[]): Vec3 =>
    vec3(
      (row) =>
        (vector[row] ?? 0) * (signs[row] ? -1 : 1) * mmPer(path, spaceUnits[row] ?? spaceUnits[0]),
    )
  const directions = vectors(fields.get('space directions'))
  const origin = vectors(fields.get('space origin')).at(0)
  if (directions.length === 0) {
    const plain = spatial.map((axis, index) => plainAxis(path, fields, axis, size[index]))
    const axes = eachAxis((axis) => vec3((row) => (row === axis ? (plain.at(axis)?.[0] ?? 1) : 0)))
    const originMm = origin ? toWorld(origin) : vec3((axis) => plain.at(axis)?.[1] ?? 0)
    return gridFromAxes(path, size, axes, originMm, statedMm)
  }
  const axis = (index: number): Vec3 => {
    if (index < spatial.length) return toWorld(directions[spatial[index]] ?? [])
    const normal = cross(axis(0), axis(1))
    return scaled(normal, 1 / norm(normal))
  }
  return gridFromAxes(path, size, eachAxis(axis), toWorld(origin ?? []), statedMm)
}
