import { RunFinder } from './runs'
import type { Mask } from './volume'

/** Voxels touch across `faces` (6 neighbours; 4 in a slice) or also at `corners` (26; 8). */
export type Connectivity = 'faces' | 'corners'

export interface Components {
  /** 0 outside the mask, and from 1 in the order of each component's first voxel. */
  readonly labels: Int32Array
  /** `sizes[label - 1]` is a component's number of voxels. */
  readonly sizes: readonly number[]
}

/** Components as runs of voxels along x, which take far less room than a label for each voxel. */
export interface ComponentRuns extends Pick<Components, 'sizes'> {
  /** Visits each run in order. It lies in the row `y + height * z`, from x = `start` to before `end`. */
  readonly forEachRun: (
    visit: (label: number, row: number, start: number, end: number) => void,
  ) => void
}

/**
 * Labels connected components by joining the touching runs of neighbouring rows. With `sliceAxis`,
 * each slice along that axis is labelled separately. The voxels outside the mask can be labelled instead.
 */
export function componentRuns(
  { grid, voxels }: Mask,
  connectivity: Connectivity,
  sliceAxis?: number,
  side: 'inside' | 'outside' = 'inside',
): ComponentRuns {
  const [width, height, depth] = grid.size
  const corners = connectivity === 'corners'
  const slack = corners && sliceAxis !== 0 ? 1 : 0
  const earlierRows = [
    { dy: -1, dz: 0 },
    { dy: 0, dz: -1 },
    ...(corners ? [-1, 1].map((dy) => ({ dy, dz: -1 })) : []),
  ].filter(({ dy, dz }) => !(sliceAxis === 1 && dy !== 0) && !(sliceAxis === 2 && dz !== 0))
  const finder = new RunFinder(voxels)
  const isInside = side === 'inside'
  const starts: number[] = []
  const ends: number[] = []
  const parents: number[] = []
  const firstRun = new Int32Array(height * depth + 1)
  const root = (run: number): number => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]]
    return run
  }
  for (let row = 0; row < height * depth; row++) {
    for (let offset = row * width, end = offset + width, at = offset; at < end;) {
      const first = isInside ? finder.nextInside(at, end) : finder.nextOutside(at, end)
      if (first === end) break
      if (sliceAxis === 0) at = first + 1
      else at = isInside ? finder.nextOutside(first, end) : finder.nextInside(first, end)
      parents.push(starts.length)
      starts.push(first - offset)
      ends.push(at - offset)
    }
    firstRun[row + 1] = starts.length
    for (const { dy, dz } of earlierRows) {
      const y = (row % height) + dy
      const other = row + dy + dz * height
      if (y < 0 || y >= height || other < 0) continue
      for (
        let a = firstRun[row], b = firstRun[other];
        a < starts.length && b < firstRun[other + 1];
      ) {
        if (starts[a] < ends[b] + slack && starts[b] < ends[a] + slack) {
          const p = root(a)
          const q = root(b)
          parents[Math.max(p, q)] = Math.min(p, q)
        }
        if (ends[a] < ends[b]) a++
        else b++
      }
    }
  }
  const labelOf = new Int32Array(starts.length)
  const sizes: number[] = []
  for (let run = 0; run < starts.length; run++) {
    labelOf[run] = labelOf[root(run)] ||= sizes.push(0)
    sizes[labelOf[run] - 1] += ends[run] - starts[run]
  }
  return {
    sizes,
    forEachRun: (visit) => {
      for (let row = 0; row < height * depth; row++) {
        for (let run = firstRun[row]; run < firstRun[row + 1]; run++) {
          visit(labelOf[run], row, starts[run], ends[run])
        }
      }
    },
  }
}

export function components(
  mask: Mask,
  connectivity: Connectivity = 'corners',
  sliceAxis?: number,
): Components {
  const { sizes, forEachRun } = componentRuns(mask, connectivity, sliceAxis)
  const [width] = mask.grid.size
  const labels = new Int32Array(mask.voxels.length)
  forEachRun((label, row, start, end) => labels.fill(label, row * width + start, row * width + end))
  return { labels, sizes }
}

export function largestComponent(mask: Mask, connectivity: Connectivity = 'corners'): Mask {
  const { sizes, forEachRun } = componentRuns(mask, connectivity)
  const largest = 1 + sizes.reduce((best, size, n) => (size > sizes[best] ? n : best), 0)
  const [width] = mask.grid.size
  const voxels = new Uint8Array(mask.voxels.length)
  forEachRun((label, row, start, end) => {
    if (label === largest) voxels.fill(1, row * width + start, row * width + end)
  })
  return { grid: mask.grid, voxels }
}
