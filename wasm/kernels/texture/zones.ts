// Zones are found by union-find over runs along x. A record in `zones` is 12 bytes: its parent's
// address, its size, its grey level and its least depth. A parent always comes before its child.
import { addToCell } from './cells'
import { chunks, depthLattice, lattice, offsets, scratch, zones } from './memory'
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

/** Gives each voxel the record of its run; returns the end of the records. */
function labelRuns(joinAlongX: bool, byDepth: bool): u32 {
  const voxels = lattice
  const labels = scratch
  const end = chunksEnd
  let record = u32(zones) - 12
  let size: u32 = 0
  let least: u32 = 0
  for (let chunk = chunks; chunk < end; chunk += 4) {
    const first = load<u32>(chunk)
    for (let at = first; at < first + 16; at += 2) {
      const level = load<u16>(voxels + at)
      // All ones where the run goes on. A stretch outside the region is a run of level 0.
      const same = -(u32(level === load<u16>(voxels + at - 2)) & u32(joinAlongX))
      record += 12 & ~same
      size = (size & same) + 1
      store<u32>(record, record)
      store<u32>(record, size, 4)
      store<u16>(record, level, 8)
      store<u32>(labels + 2 * at, record)
      if (byDepth) {
        least = min<u32>(least | ~same, load<u16>(depthLattice + at))
        store<u16>(record, least, 10)
      }
    }
  }
  return record + 12
}

/** Joins the runs of a chunk's voxels to others. Bits 8n to 8n + 7 stand for the offset `offset + n`. */
function join(labels: usize, offset: i32, links: u32): void {
  for (; links; links &= links - 1) {
    const bit = ctz(links)
    const label = labels + 4 * (bit & 7)
    const own = inline.always(rootOf(load<u32>(label)))
    const other = inline.always(rootOf(load<u32>(label + 4 * (offset + (bit >> 3)))))
    store<u32>(max(own, other), min(own, other))
  }
}

/** Joins voxels that touch, within a plane across x. The offsets point backwards. */
function joinVoxels(offsetCount: u32): void {
  const zero = i16x8.splat(0)
  for (let chunk = chunks; chunk < chunksEnd; chunk += 4) {
    const at = load<u32>(chunk)
    const level = v128.load(lattice + at)
    for (let n: u32 = 0; n < offsetCount; n++) {
      const offset = load<i32>(offsets + 4 * n)
      const same = i16x8.eq(level, v128.load(lattice + at + 2 * offset))
      const links = inline.always(laneBits(v128.andnot(same, i16x8.eq(level, zero)), zero))
      inline.always(join(scratch + 2 * at, offset, links))
    }
  }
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
      inline.always(join(labels + 2 * at, offset, same & ~(same << 8) & open))
      if (n === 0) open &= ~(same | (((same >> 8) & 0xff) * 0x010101))
    }
  }
}

/** Adds each connected zone of one grey level to the matrix, by its size or by its least depth. */
export function addZones(offsetCount: u32, joinAlongX: bool, byDepth: bool): void {
  const end = labelRuns(joinAlongX, byDepth)
  if (joinAlongX) joinRuns(offsetCount)
  else joinVoxels(offsetCount)
  for (let record = end - 12; record >= u32(zones); record -= 12) {
    const parent = load<u32>(record)
    const level = load<u16>(record, 8)
    if (parent !== record) {
      store<u32>(parent, load<u32>(parent, 4) + load<u32>(record, 4), 4)
      if (byDepth) store<u16>(parent, min(load<u16>(parent, 10), load<u16>(record, 10)), 10)
    } else if (level > 0) {
      inline.always(addToCell(level, byDepth ? load<u16>(record, 10) : load<u32>(record, 4), 1))
    }
  }
}
