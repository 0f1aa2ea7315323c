// Every matrix is kept as a list of its non-zero cells (row u32, column u32, weight f64), found
// through a hash table, so its cost follows what it holds and not the number of grey levels.
import { cells, slots } from './memory'

export let cellsEnd: usize = 0
let shift: u32 = 0
/** Whether the hash table knows the cells. It is not needed until a second table is added. */
let isIndexed = true

/** Starts an empty matrix that will hold no more than `mostCells` cells. */
export function beginMatrix(mostCells: u32): void {
  shift = clz(mostCells | 2) - 1
  cellsEnd = cells
  isIndexed = true
  memory.fill(slots, 0, 4 << (32 - shift))
}

export function addToCell(row: u32, column: u32, weight: f64): void {
  const key = (u64(column) << 32) | row
  let slot = (row * 0x9e3779b1 + column * 0x85ebca6b) >>> shift
  while (true) {
    const cell = load<u32>(slots + 4 * slot)
    if (cell === 0) break
    if (load<u64>(cell) === key) {
      store<f64>(cell, load<f64>(cell, 8) + weight, 8)
      return
    }
    slot = (slot + 1) & (u32.MAX_VALUE >>> shift)
  }
  const end = cellsEnd
  store<u32>(slots + 4 * slot, end)
  store<u64>(end, key)
  store<f64>(end, weight, 8)
  cellsEnd = end + 16
}

/** Takes cells that were written straight to the list of an empty matrix, up to this address. */
export function setCells(end: usize): void {
  cellsEnd = end
  isIndexed = false
}

/** Must be called before adding to a matrix whose cells were set. Each is added again, to its own place. */
export function indexCells(): void {
  if (isIndexed) return
  const end = cellsEnd
  cellsEnd = cells
  isIndexed = true
  for (let cell = cells; cell < end; cell += 16)
    addToCell(load<u32>(cell), load<u32>(cell, 4), load<f64>(cell, 8))
}
