import type { Vec3 } from '../../image/volume'

/** For each row of a box, the stretch of it that is needed. It is empty where `end` is 0. */
export interface Spans {
  readonly height: number
  readonly first: Int32Array
  readonly end: Int32Array
}

function noSpans(height: number, depth: number): Spans {
  const first = new Int32Array(height * depth).fill(2 ** 30)
  return { height, first, end: new Int32Array(height * depth) }
}

/** From the first to the last voxel that the runs have in each row. */
export function spansOf(runs: Int32Array, [, height, depth]: Vec3): Spans {
  const spans = noSpans(height, depth)
  for (let n = 0; n < runs.length; n += 4) {
    const row = runs[n + 1] + height * runs[n + 2]
    spans.first[row] = Math.min(spans.first[row], runs[n])
    spans.end[row] = runs[n] + runs[n + 3]
  }
  return spans
}

/** The spans that a filter with this margin along x and y reads, in the padded box. */
export function widened({ height, first, end }: Spans, marginX: number, marginY: number): Spans {
  const wide = noSpans(height + 2 * marginY, first.length / height)
  for (let row = 0; row < first.length; row++) {
    if (end[row] === 0) continue
    const top = row + 2 * marginY * Math.floor(row / height)
    for (let near = top; near <= top + 2 * marginY; near++) {
      wide.first[near] = Math.min(wide.first[near], first[row])
      wide.end[near] = Math.max(wide.end[near], end[row] + 2 * marginX)
    }
  }
  return wide
}

/** How far apart an array's rows and slices are, in values. */
export type Layout = readonly [row: number, slice: number]

/** Rows as the `convolveRows` loop takes them. */
export interface Rows {
  /** Three numbers for each: an offset in the source, one in the target, and a length. */
  readonly list: Uint32Array
  /** How many rows come before each slice, and lastly how many there are. */
  readonly firsts: Uint32Array
}

export function listSpans({ height, first, end }: Spans, source: Layout, target: Layout): Rows {
  const list = new Uint32Array(3 * first.length)
  const firsts = new Uint32Array(first.length / height + 1)
  let at = 0
  for (let z = 0, row = 0; row < first.length; z++) {
    for (let y = 0; y < height; y++, row++) {
      if (end[row] === 0) continue
      list[at++] = first[row] + y * source[0] + z * source[1]
      list[at++] = first[row] + y * target[0] + z * target[1]
      list[at++] = end[row] - first[row]
    }
    firsts[z + 1] = at / 3
  }
  return { list: list.subarray(0, at), firsts }
}

/** Runs that are written one straight after another. */
export function listRuns(runs: Int32Array, depth: number, source: Layout): Rows {
  const list = new Uint32Array((3 * runs.length) / 4)
  const firsts = new Uint32Array(depth + 1)
  for (let z = 0, n = 0, at = 0, written = 0; z < depth; z++) {
    for (; n < runs.length && runs[n + 2] === z; written += runs[n + 3], n += 4) {
      list[at++] = runs[n] + runs[n + 1] * source[0] + z * source[1]
      list[at++] = written
      list[at++] = runs[n + 3]
    }
    firsts[z + 1] = n / 4
  }
  return { list, firsts }
}
