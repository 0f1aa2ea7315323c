// Zones are found by union-find over runs along x. `zones` holds four lists, with an entry for each
// run: its parent's address, its size, its grey level and its least depth. A run is known by its address
// in the first list, and a parent always comes before its child.
import { addToCell } from './cells'
import {
  chunks,
  depthLattice,
  lattice,
  noteBytes,
  notes,
  offsets,
  packings,
  ranks,
  scratch,
  zones,
} from './memory'
import { chunksEnd } from './patch'
import { laneBits } from './table'

function rootOf(record: u32): u32 {
  // Nearly every record is within two steps of its root, so those are taken without asking.
  let root = load<u32>(load<u32>(record))
  for (let above = load<u32>(root); above !== root; above = load<u32>(root)) {
    store<u32>(root, load<u32>(above))
    root = above
  }
  store<u32>(record, root)
  return root
}

function storeWidened(to: usize, lanes: v128, start: v128): void {
  v128.store(to, i32x4.add(i32x4.extend_low_i16x8_u(lanes), start))
  v128.store(to, i32x4.add(i32x4.extend_high_i16x8_u(lanes), start), 16)
}

/**
 * Labels each voxel with its run, and lists each run's level and its first voxel, counted along the
 * chunks. A stretch outside the region is a run of level 0. Returns the number of runs.
 */
function labelRuns(joinAlongX: bool, firsts: usize, levels: usize): u32 {
  const voxels = lattice
  const labels = scratch
  const parents = u32(zones)
  const end = chunksEnd
  const joins = i16x8.splat(joinAlongX ? -1 : 0)
  const lanes = i16x8.shr_u(v128.load(ranks + 16 * 0xfe), 2)
  const steps = i16x8.shl(lanes, 2)
  let count: u32 = 0
  let voxel: u32 = 0
  for (let chunk = chunks; chunk < end; chunk += 4, voxel += 8) {
    const at = load<u32>(chunk)
    const level = v128.load(voxels + at)
    const goesOn = v128.and(i16x8.eq(level, v128.load(voxels + at - 2)), joins)
    const starts = ~inline.always(laneBits(goesOn, goesOn)) & 0xff
    const swizzle = v128.load(packings + 16 * starts)
    const next = parents + 4 * count
    inline.always(
      storeWidened(labels + 2 * at, v128.load(ranks + 16 * starts), i32x4.splat(next - 4)),
    )
    inline.always(storeWidened(next, steps, i32x4.splat(next)))
    inline.always(
      storeWidened(firsts + 4 * count, i8x16.swizzle(lanes, swizzle), i32x4.splat(voxel)),
    )
    v128.store(levels + 2 * count, i8x16.swizzle(level, swizzle))
    count += popcnt(starts)
  }
  store<u32>(firsts + 4 * count, voxel)
  return count
}

function findLeastDepths(depths: usize, count: u32): void {
  memory.fill(depths, 0xff, 2 * count)
  for (let chunk = chunks; chunk < chunksEnd; chunk += 4) {
    const first = load<u32>(chunk)
    for (let at = first; at < first + 16; at += 2) {
      const least = depths + ((load<u32>(scratch + 2 * at) - u32(zones)) >> 1)
      store<u16>(least, min(load<u16>(least), load<u16>(depthLattice + at)))
    }
  }
}

/**
 * Notes some links of a chunk's voxels, where there are any, and returns the new end of the notes. A note
 * is the address of the chunk's labels, that of their neighbours', and the links. Bits 8n to 8n + 7
 * stand for the offset `offset + n`.
 */
function noteLinks(end: usize, labels: usize, offset: i32, links: u32): usize {
  store<u32>(end, labels)
  store<u32>(end, labels + 4 * offset, 4)
  store<u32>(end, links, 8)
  return end + select<u32>(12, 0, links)
}

/** Joins the noted runs. One loop takes every link, since the end of a short loop is rarely predicted. */
function joinNoted(end: usize): void {
  let note = notes
  for (let links = load<u32>(note, 8); note < end;) {
    const bit = ctz(links)
    const own = inline.always(rootOf(load<u32>(load<u32>(note) + 4 * (bit & 7))))
    const other = inline.always(
      rootOf(load<u32>(load<u32>(note, 4) + 4 * ((bit & 7) + (bit >> 3)))),
    )
    store<u32>(max(own, other), min(own, other))
    links &= links - 1
    const isDone = u32(links === 0)
    links |= load<u32>(note, 20) & -isDone
    note += 12 * isDone
  }
}

/** Joins what is noted once the notes could overflow with another chunk's. Returns their new end. */
function joinIfFull(end: usize): usize {
  if (end < notes + noteBytes - 12 * 16) return end
  joinNoted(end)
  return notes
}

/** Joins voxels that touch, within a plane across x. The offsets point backwards. */
function joinVoxels(offsetCount: u32): void {
  const zero = i16x8.splat(0)
  let noted = notes
  for (let chunk = chunks; chunk < chunksEnd; chunk += 4) {
    const at = load<u32>(chunk)
    const level = v128.load(lattice + at)
    for (let n: u32 = 0; n < offsetCount; n++) {
      const offset = load<i32>(offsets + 4 * n)
      const same = i16x8.eq(level, v128.load(lattice + at + 2 * offset))
      const links = inline.always(laneBits(v128.andnot(same, i16x8.eq(level, zero)), zero))
      noted = inline.always(noteLinks(noted, scratch + 2 * at, offset, links))
    }
    noted = inline.always(joinIfFull(noted))
  }
  joinNoted(noted)
}

/**
 * Joins runs that touch. The offsets point backwards, in rows of three, and the first row touches
 * all the others. A link is skipped where the same two runs have met already, at the neighbour before
 * or at the voxel before, and where a voxel of the first row connects its two ends.
 */
function joinRuns(offsetCount: u32): void {
  const voxels = lattice
  const labels = scratch
  const rows = offsets
  const end = chunksEnd
  const zero = i16x8.splat(0)
  let noted = notes
  for (let chunk = chunks; chunk < end; chunk += 4) {
    const at = load<u32>(chunk)
    const level = v128.load(voxels + at)
    const inside = i16x8.ne(level, zero)
    const starts = v128.andnot(inside, i16x8.eq(level, v128.load(voxels + at - 2)))
    const starting = inline.always(laneBits(starts, starts))
    let open = starting | (inline.always(laneBits(inside, zero)) << 16)
    for (let n: u32 = 0; n < offsetCount; n += 3) {
      const offset = load<i32>(rows + 4 * n)
      const neighbour = voxels + at + 2 * offset
      const before = i16x8.eq(level, v128.load(neighbour))
      const beside = i16x8.eq(level, v128.load(neighbour, 2))
      const after = i16x8.eq(level, v128.load(neighbour, 4))
      const same =
        inline.always(laneBits(before, beside)) | (inline.always(laneBits(after, zero)) << 16)
      noted = inline.always(noteLinks(noted, labels + 2 * at, offset, same & ~(same << 8) & open))
      if (n === 0) open &= ~(same | (((same >> 8) & 0xff) * 0x010101))
    }
    noted = inline.always(joinIfFull(noted))
  }
  joinNoted(noted)
}

/** Adds each connected zone of one grey level to the matrix, by its size or by its least depth. */
export function addZones(offsetCount: u32, joinAlongX: bool, byDepth: bool): void {
  const room: u32 = 2 * u32(chunksEnd - chunks) + 12
  const parents = u32(zones)
  const sizes = parents + 4 * room
  const levels = sizes + 4 * room
  const depths = levels + 2 * room
  const count = labelRuns(joinAlongX, sizes, levels)
  for (let at = sizes; at < sizes + 4 * count; at += 16)
    v128.store(at, i32x4.sub(v128.load(at, 4), v128.load(at)))
  if (byDepth) findLeastDepths(depths, count)
  if (joinAlongX) joinRuns(offsetCount)
  else joinVoxels(offsetCount)
  // Each run hands its size on to its parent. The roots are listed where the labels were.
  let roots = scratch
  for (let run: u32 = 4 * count; run > 0;) {
    run -= 4
    const parent = load<u32>(parents + run) - parents
    const isRoot = u32(parent === run)
    store<u32>(sizes + parent, load<u32>(sizes + parent) + (load<u32>(sizes + run) & (isRoot - 1)))
    if (byDepth) {
      const least = depths + (parent >> 1)
      store<u16>(least, min(load<u16>(least), load<u16>(depths + (run >> 1))))
    }
    store<u32>(roots, run)
    roots += 4 * (isRoot & u32(load<u16>(levels + (run >> 1)) > 0))
  }
  for (let root = scratch; root < roots; root += 4) {
    const run = load<u32>(root)
    const measure: u32 = byDepth ? load<u16>(depths + (run >> 1)) : load<u32>(sizes + run)
    inline.always(addToCell(load<u16>(levels + (run >> 1)), measure, 1))
  }
}
