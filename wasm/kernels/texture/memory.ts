// The memory never grows, since growing slows every typed array in the process. The caller asks
// `reserve` how much a job needs and makes a new instance when it needs more.
export const levelSlots = 4097
export const tabulatedLogarithms = 4096
export const mostLanczosSteps = 1024
export const noteBytes = 4096

export let results: usize = 0
export let offsets: usize = 0
/** A region's grey levels (u16, 0 outside) and its depths from the edge, as the caller wrote them. */
export let levels: usize = 0
export let depths: usize = 0
export let tones: usize = 0
export let logarithms: usize = 0
export let packings: usize = 0
export let ranks: usize = 0
export let notes: usize = 0
export let histogram: usize = 0
export let vectors: usize = 0
export let tridiagonal: usize = 0
export let lattice: usize = 0
export let depthLattice: usize = 0
export let chunks: usize = 0
export let scratch: usize = 0
export let zones: usize = 0
export let cells: usize = 0
export let slots: usize = 0
/** A list of offsets, and the pairs of those that were counted together: at most two tables of 40 × 40. */
export let pairTables: usize = 0
/** A table of counts (u32), past the constants. Its address is fixed, which makes an increment shorter. */
export const dense: usize = 65536
/** These, and `dense`, are all zero between calls. */
export let rows: usize = 0
export let columns: usize = 0
export let sums: usize = 0
export let differences: usize = 0

let end: usize = 0

function take(bytes: usize): usize {
  const start = end
  end = (end + bytes + 127) & ~63
  return start
}

/** Lays out the memory for a padded lattice, a list of cells and a dense table; returns its bytes. */
export function reserve(latticeVoxels: u32, mostCells: u32, denseCells: u32): usize {
  end = dense
  take(denseCells * 4)
  results = take(40 * 8)
  offsets = take(4096 * 4)
  tones = take(levelSlots * 16)
  logarithms = take(tabulatedLogarithms * 8)
  packings = take(256 * 16)
  ranks = take(256 * 16)
  notes = take(noteBytes)
  histogram = take(levelSlots * 16)
  vectors = take(levelSlots * 8 * 4)
  tridiagonal = take(mostLanczosSteps * 16)
  rows = take(levelSlots * 16)
  sums = take(levelSlots * 32)
  differences = take(levelSlots * 16)
  columns = take((latticeVoxels + levelSlots) * 16)
  pairTables = take(16384)
  levels = take(latticeVoxels * 2)
  depths = take(latticeVoxels * 2)
  lattice = take(latticeVoxels * 2)
  depthLattice = take(latticeVoxels * 2)
  chunks = take(latticeVoxels)
  scratch = take(latticeVoxels * 4)
  zones = take(latticeVoxels * 12)
  cells = take(mostCells * 16)
  slots = take(mostCells * 16 + 64)
  return end
}
