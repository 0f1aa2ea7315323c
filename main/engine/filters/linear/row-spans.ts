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

/** How many rows of each slice have a span. */
export function countBySlice({ height, end }: Spans): Int32Array {
  const counts = new Int32Array(end.length / height)
  for (let row = 0; row < end.length; row++) if (end[row] > 0) counts[Math.floor(row / height)]++
  return counts
}

/** The spans as the `convolveRows` loop takes them: an offset in the source, one in the target, and a length. */
export function listSpans(
  { height, first, end }: Spans,
  source: Layout,
  target: Layout,
): Uint32Array {
  const list = new Uint32Array(3 * first.length)
  let at = 0
  for (let z = 0, row = 0; row < first.length; z++) {
    for (let y = 0; y < height; y++, row++) {
      if (end[row] === 0) continue
      list[at++] = first[row] + y * source[0] + z * source[1]
      list[at++] = first[row] + y * target[0] + z * target[1]
      list[at++] = end[row] - first[row]
    }
  }
  return list.subarray(0, at)
}

/** The same for runs that are written one straight after another. */
export function listRuns(runs: Int32Array, source: Layout): Uint32Array {
  const list = new Uint32Array((3 * runs.length) / 4)
  for (let n = 0, at = 0, written = 0; n < runs.length; written += runs[n + 3], n += 4) {
    list[at++] = runs[n] + runs[n + 1] * source[0] + runs[n + 2] * source[1]
    list[at++] = written
    list[at++] = runs[n + 3]
  }
  return list
}
