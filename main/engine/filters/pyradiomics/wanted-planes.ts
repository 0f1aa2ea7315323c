// Where the recursive passes along x and z must give outputs, which for a tumour is a small part of its box.
import { countVoxels } from '../../image/runs'
import type { Vec3 } from '../../image/volume'

/** The `recurse` loop takes this many columns at a time. */
const groupSize = 4

export const groupsOf = (columns: number): number => Math.ceil(columns / groupSize)

/** Stretches as the `recurse` loop takes them: the first and the end for each group. They start empty. */
function noStretches(groups: number): Uint32Array {
  const stretches = new Uint32Array(2 * groups)
  for (let n = 0; n < groups; n++) stretches[2 * n] = 2 ** 30
  return stretches
}

function include(stretches: Uint32Array, group: number, first: number, end: number): void {
  if (first < stretches[2 * group]) stretches[2 * group] = first
  if (end > stretches[2 * group + 1]) stretches[2 * group + 1] = end
}

/** The wanted voxels of a box, by its x-z planes. */
export class WantedPlanes {
  readonly voxelCount: number
  /** For each plane, the columns from its first wanted one to its last. */
  private readonly spans: Uint32Array
  /** For each group of planes, the stretch along x. */
  readonly alongX: Uint32Array
  /** For each plane, room for a whole row of groups. They are counted from its first wanted column. */
  readonly alongZ: Uint32Array
  /** The runs by plane, as the `moveRows` loop takes them: from their plane to the list of all wanted voxels. */
  readonly runs: Uint32Array
  /** How many runs come before each plane, and lastly how many there are. */
  readonly firstRuns: Uint32Array

  constructor(
    runs: Int32Array,
    private readonly size: Vec3,
  ) {
    const [width, height] = size
    this.voxelCount = countVoxels(runs)
    this.spans = noStretches(height)
    this.alongX = noStretches(groupsOf(height))
    this.alongZ = noStretches(groupsOf(width) * height)
    this.runs = new Uint32Array((3 * runs.length) / 4)
    this.firstRuns = new Uint32Array(height + 1)
    this.findSpans(runs)
    for (let y = 0; y < height; y++) {
      include(this.alongX, Math.floor(y / groupSize), this.spans[2 * y], this.spans[2 * y + 1])
      this.firstRuns[y + 1] += this.firstRuns[y]
    }
    this.listRuns(runs)
  }

  /** The first wanted column of a plane, and how many there are from it on. */
  columnsOf(y: number): [left: number, count: number] {
    const end = this.spans[2 * y + 1]
    return end > 0 ? [this.spans[2 * y], end - this.spans[2 * y]] : [0, 0]
  }

  private findSpans(runs: Int32Array): void {
    for (let n = 0; n < runs.length; n += 4) {
      include(this.spans, runs[n + 1], runs[n], runs[n] + runs[n + 3])
      this.firstRuns[runs[n + 1] + 1]++
    }
  }

  private listRuns(runs: Int32Array): void {
    const [width] = this.size
    const next = this.firstRuns.slice()
    for (let n = 0, place = 0; n < runs.length; place += runs[n + 3], n += 4) {
      const y = runs[n + 1]
      const z = runs[n + 2]
      const at = 3 * next[y]++
      this.runs[at] = runs[n] + width * z
      this.runs[at + 1] = place
      this.runs[at + 2] = runs[n + 3]
      const first = runs[n] - this.spans[2 * y]
      for (let group = (first / groupSize) | 0; group * groupSize < first + runs[n + 3]; group++)
        include(this.alongZ, groupsOf(width) * y + group, z, z + 1)
    }
  }
}
