import { packings, ranks } from './memory'

/**
 * For each set of eight lanes: the swizzle that moves them to the front, and for each lane four times
 * the number of them up to and including it.
 */
export function preparePackings(): void {
  for (let lanes: u32 = 0; lanes < 256; lanes++) {
    let at = packings + 16 * lanes
    for (let rest = lanes; rest; rest &= rest - 1, at += 2)
      store<u16>(at, 0x0202 * ctz(rest) + 0x0100)
    for (let lane: u32 = 0; lane < 8; lane++)
      store<u16>(ranks + 16 * lanes + 2 * lane, 4 * popcnt(lanes & ((2 << lane) - 1)))
  }
}
