import { addToCell } from './cells'
import { chunks, lattice, offsets, results, toneCounts, toneSums } from './memory'
import { chunksEnd, levelCount } from './patch'

/** Adds each voxel by one more than its number of neighbours within `tolerance` grey levels. */
export function addDependences(offsetCount: u32, tolerance: i32): void {
  const lanes = results
  const offsetsEnd = offsets + 4 * offsetCount
  for (let chunk = chunks; chunk < chunksEnd; chunk += 4) {
    const at = lattice + load<u32>(chunk)
    const level = v128.load(at)
    const least = i16x8.max_s(i16x8.sub(level, i16x8.splat(i16(tolerance))), i16x8.splat(1))
    const span = i16x8.sub(i16x8.add(level, i16x8.splat(i16(tolerance))), least)
    let count = i16x8.splat(1)
    for (let offset = offsets; offset < offsetsEnd; offset += 4) {
      // A level below the least wraps round to a large number.
      const above = i16x8.sub(v128.load(at + 2 * load<i32>(offset)), least)
      count = i16x8.sub(count, i16x8.le_u(above, span))
    }
    v128.store(lanes, count)
    for (let lane = 0; lane < 16; lane += 2) {
      const own = load<u16>(at + lane)
      if (own > 0) inline.always(addToCell(own, load<u16>(lanes + lane), 1))
    }
  }
}

/**
 * For each grey level, counts its voxels and sums their distances from their neighbours' mean.
 * A voxel with no neighbour in the region is left out, or else counted with no distance.
 */
export function sumToneDifferences(offsetCount: u32, countIsolated: bool): void {
  const lanes = results
  const counts = toneCounts
  const sums = toneSums
  const offsetsEnd = offsets + 4 * offsetCount
  memory.fill(counts, 0, 8 * (levelCount + 1))
  memory.fill(sums, 0, 8 * (levelCount + 1))
  for (let chunk = chunks; chunk < chunksEnd; chunk += 4) {
    const at = lattice + load<u32>(chunk)
    let found = i16x8.splat(0)
    let low = i32x4.splat(0)
    let high = i32x4.splat(0)
    for (let offset = offsets; offset < offsetsEnd; offset += 4) {
      const neighbour = v128.load(at + 2 * load<i32>(offset))
      found = i16x8.sub(found, i16x8.gt_s(neighbour, i16x8.splat(0)))
      low = i32x4.add(low, i32x4.extend_low_i16x8_u(neighbour))
      high = i32x4.add(high, i32x4.extend_high_i16x8_u(neighbour))
    }
    v128.store(lanes, low)
    v128.store(lanes, high, 16)
    v128.store(lanes, found, 32)
    for (let lane = 0; lane < 16; lane += 2) {
      const level: i32 = load<u16>(at + lane)
      const neighbours: i32 = load<u16>(lanes + lane, 32)
      const excess = abs(f64(level * neighbours - load<i32>(lanes + 2 * lane)))
      const counted = i32(neighbours > 0) | i32(countIsolated)
      store<f64>(sums + 8 * level, load<f64>(sums + 8 * level) + excess / max(neighbours, 1))
      store<f64>(counts + 8 * level, load<f64>(counts + 8 * level) + counted)
    }
  }
}
