import { type Box, boxGrid, crop, growBox, reachesPast, wholeBox } from '../image/box'
import { blankMissing, fillMissing, hasMissing, mayBeMissing } from '../image/missing'
import type { Plane } from '../image/orient'
import { type Grid, type Vec3, vec3, type Volume, voxelCount, type Voxels } from '../image/volume'
import { type Choice, entryOf } from '../table'
import { type Filter, type FilterInput, wholeImage } from './filter'
import { anatomicalFrame, fileFrame, type Frame, inFrame } from './frame'
import { filters } from './table'
import { listOver, spreadOver, wantedRuns } from './wanted'

export interface Response extends Volume<Float64Array> {
  readonly name: string
}

interface Resolved {
  readonly entry: Filter
  readonly params: Record<string, unknown>
  /** Axial for a filter that works in 3D. */
  readonly plane: Plane
}

function resolve({ use, ...given }: Choice): Resolved {
  const entry = entryOf(filters, use)
  const params = entry.params.parse(given)
  return {
    entry,
    params,
    plane: params.dimensions === 3 ? 'axial' : ((params.plane ?? 'axial') as Plane),
  }
}

function frameOf({ entry, plane }: Resolved, grid: Grid): Frame {
  return entry.fileAxes ? fileFrame : anatomicalFrame(grid, plane)
}

/** The names of a filter's responses, which depend on its parameters alone. */
export function responseNames(choice: Choice): string[] {
  const { entry, params, plane } = resolve(choice)
  return entry.names(params).map((name) => (plane === 'axial' ? name : `${name}-${plane}`))
}

function wraps({ entry, params }: Resolved): boolean {
  return entry.wraps === true || params.boundary === 'periodic'
}

function reachWithin(resolved: Resolved, grid: Grid): Vec3 {
  const { axes } = frameOf(resolved, grid)
  const reach = resolved.entry.reach(
    resolved.params,
    vec3((n) => grid.spacingMm[axes[n]]),
  )
  return vec3((axis) => reach[axes.indexOf(axis)])
}

/** The margin that a filter may read around a box, along each voxel axis. Infinity means all of the image. */
export function reachVoxels(choice: Choice, grid: Grid): Vec3 {
  const resolved = resolve(choice)
  return wraps(resolved) ? wholeImage : reachWithin(resolved, grid)
}

/**
 * The box that a filter reads. Cropping avoids reorienting the whole image or searching all of it
 * for missing voxels. A periodic filter needs the whole image only if it reaches past an edge.
 */
function boxRead(resolved: Resolved, box: Box, { grid, voxels }: Volume): Box {
  if (resolved.entry.fileAxes && !mayBeMissing(voxels)) return wholeBox(grid)
  const reach = reachWithin(resolved, grid)
  return wraps(resolved) && reachesPast(box, reach, grid)
    ? wholeBox(grid)
    : growBox(box, reach, grid)
}

/** A box of an image. Whole slices need no copy. */
function partOf(image: Volume, box: Box): Volume {
  const area = image.grid.size[0] * image.grid.size[1]
  if (box.size[0] * box.size[1] < area) return crop(image, box)
  const first = area * box.start[2]
  const voxels = image.voxels.subarray(first, first + voxelCount(box))
  return { grid: boxGrid(image.grid, box), voxels }
}

/** The images that have a value at every voxel. One image is filtered for many regions and filters. */
const wholeImages = new WeakSet<Voxels>()

function hasGaps(image: Volume, part: Volume): boolean {
  if (wholeImages.has(image.voxels)) return false
  if (4 * part.voxels.length > image.voxels.length && !hasMissing(image.voxels)) {
    wholeImages.add(image.voxels)
    return false
  }
  return hasMissing(part.voxels)
}

/** The responses as the filter gives them: over the box, or as lists. */
function* respond(resolved: Resolved, given: FilterInput): Generator<Float64Array> {
  const { image, box } = given
  const { entry, params } = resolved
  const read = boxRead(resolved, box, image)
  const part = partOf(image, read)
  const gapped = hasGaps(image, part) ? crop(image, box).voxels : null
  const gaps = gapped && entry.lists ? listOver(wantedRuns(given), box.size, gapped) : gapped
  const input: FilterInput = {
    ...given,
    image: gaps ? crop(fillMissing(image), read) : part,
    box: { start: vec3((axis) => box.start[axis] - read.start[axis]), size: box.size },
  }
  const frame = frameOf(resolved, image.grid)
  for (const voxels of inFrame(
    input,
    frame,
    (turned) => entry.apply(turned, params),
    entry.lists,
  )) {
    if (gaps) blankMissing(voxels, gaps)
    yield voxels
  }
}

/**
 * A filter's responses over a box of a whole image, one at a time. A voxel with no value has no
 * response, and its neighbours are filtered across the gap.
 */
export function* applyFilter(choice: Choice, input: FilterInput): Generator<Response> {
  const { image, box, reuse } = input
  const names = responseNames(choice)
  const grid = boxGrid(image.grid, box)
  let n = 0
  for (const { voxels, runs } of applyFilterOrList(choice, input)) {
    const whole = runs
      ? spreadOver(runs, box.size, voxels, reuse ?? new Float64Array(voxelCount(box)))
      : voxels
    yield { name: names[n++], grid, voxels: whole }
  }
}

/**
 * Like `applyFilter`, but a response with `runs` is a list of those voxels, and is valid only until
 * the next response.
 */
export function* applyFilterOrList(
  choice: Choice,
  input: FilterInput,
): Generator<{ voxels: Float64Array; runs?: Int32Array }> {
  const resolved = resolve(choice)
  const runs = resolved.entry.lists ? wantedRuns(input) : undefined
  for (const voxels of respond(resolved, input)) yield { voxels, runs }
}
