// A patch is a box of the region copied into a lattice with zeros around it, so that a neighbour
// is one fixed offset away and needs no bounds check. Its voxels are visited in chunks of eight
// lanes; a lane outside the region has level 0.
import {
  chunks,
  dense,
  depthLattice,
  depths,
  histogram,
  lattice,
  levels,
  scratch,
  zones,
} from './memory'
import { countLanes, laneStarts, mergeCopies } from './table'

/** `chunks` holds byte offsets into the lattice, up to this address. */
export let chunksEnd: usize = 0
export let levelCount: u32 = 0
export let voxelCount: u32 = 0
export let longestSide: u32 = 0
/** Differs from that of every earlier patch. */
export let patchNumber: u32 = 0
let histogramKnown = false

/**
 * Writes a region's grey levels over its box. The caller has put their list in `scratch`, and the runs
 * (x, y, z and length) in `zones`. The box needs no clearing if it last held the same region.
 */
export function spreadLevels(
  runCount: u32,
  width: u32,
  height: u32,
  depth: u32,
  clears: bool,
): void {
  const box = levels
  if (clears) memory.fill(box, 0, 2 * width * height * depth)
  let from = scratch
  for (let run = zones, end = run + 16 * runCount; run < end; run += 16) {
    const to = box + 2 * (load<u32>(run) + width * (load<u32>(run, 4) + height * load<u32>(run, 8)))
    const bytes: u32 = 2 * load<u32>(run, 12)
    for (let at: u32 = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at))
    // The copy may have gone past the run's end. Any run that lies there is written later.
    v128.store(to + bytes, i16x8.splat(0))
    from += bytes
  }
}

function copyBox(
  from: usize,
  to: usize,
  sourceRow: u32,
  sourceSlice: u32,
  width: u32,
  height: u32,
  depth: u32,
  reach: u32,
): usize {
  const row = (width + reach) * 2
  const slice = row * (height + reach)
  const margin = reach * (2 + row + slice)
  const length = 2 * margin + slice * depth
  memory.fill(to, 0, length + 48)
  for (let z: u32 = 0; z < depth; z++) {
    for (let y: u32 = 0; y < height; y++) {
      const source = from + 2 * (y * sourceRow + z * sourceSlice)
      const target = to + margin + y * row + z * slice
      let x: u32 = 0
      for (; x + 16 <= width * 2; x += 16) v128.store(target + x, v128.load(source + x))
      for (; x < width * 2; x += 2) store<u16>(target + x, load<u16>(source + x))
    }
  }
  return length
}

function listChunks(length: usize): void {
  const voxels = lattice
  let end = chunks
  let count: u32 = 0
  for (let at: usize = 0; at < length; at += 16) {
    const inside = i16x8.bitmask(i16x8.ne(v128.load(voxels + at), i16x8.splat(0)))
    if (inside === 0) continue
    at += 2 * ctz(inside)
    count += popcnt(i16x8.bitmask(i16x8.ne(v128.load(voxels + at), i16x8.splat(0))))
    store<u32>(end, at)
    end += 4
  }
  chunksEnd = end
  voxelCount = count
}

/**
 * Makes a box of the region the patch, and returns how many of the region's voxels it holds.
 * `keepsOutline` says that only the grey levels differ from the last patch's.
 */
export function selectPatch(
  first: u32,
  sourceRow: u32,
  sourceSlice: u32,
  width: u32,
  height: u32,
  depth: u32,
  reach: u32,
  greyLevels: u32,
  withDepths: bool,
  keepsOutline: bool,
): u32 {
  patchNumber++
  levelCount = greyLevels
  longestSide = max(width, max(height, depth))
  histogramKnown = false
  const length = copyBox(
    levels + 2 * first,
    lattice,
    sourceRow,
    sourceSlice,
    width,
    height,
    depth,
    reach,
  )
  if (!keepsOutline) listChunks(length)
  if (withDepths) {
    copyBox(depths + 2 * first, depthLattice, sourceRow, sourceSlice, width, height, depth, reach)
  }
  return voxelCount
}

/** The address of the patch's count (u32) of each grey level. */
export function levelHistogram(): usize {
  const counts = histogram
  if (histogramKnown) return counts
  histogramKnown = true
  const cells = levelCount + 1
  const starts = laneStarts(cells)
  for (let chunk = chunks; chunk < chunksEnd; chunk += 4) {
    inline.always(countLanes(i16x8.add(v128.load(lattice + load<u32>(chunk)), starts)))
  }
  mergeCopies(cells)
  memory.copy(counts, dense, 4 * cells)
  memory.fill(dense, 0, 4 * cells)
  return counts
}
