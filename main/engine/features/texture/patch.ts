import { base64 } from '../../../../wasm/kernels/built/texture'
import type { Box } from '../../image/box'
import type { Vec3 } from '../../image/volume'
import { InputError } from '../../input-error'
import { type LevelLattice, tooManyGreyLevels } from '../discretisation'
import { instantiate, unsigned, withRoomToGrow } from '../../kernel'

const maxGreyLevels = 4096
/** The kernel needs 43 bytes for each voxel of the box, and has 32-bit addresses. */
const maxLatticeVoxels = 1 << 25

type Flag = boolean
type Address = WebAssembly.Global

/** What wasm/kernels/texture.ts exports. */
interface Kernel extends Record<
  'results' | 'offsets' | 'levels' | 'depths' | 'tones' | 'scratch' | 'zones',
  Address
> {
  reserve(latticeVoxels: number, maxCells: number, denseCells: number): number
  prepareLogarithms(): void
  preparePackings(): void
  spreadLevels(runCount: number, width: number, height: number, depth: number, clears: Flag): void
  selectPatch(
    first: number,
    sourceRow: number,
    sourceSlice: number,
    width: number,
    height: number,
    depth: number,
    reach: number,
    greyLevels: number,
    withDepths: Flag,
    keepsOutline: Flag,
  ): number
  beginMatrix(maxCells: number): void
  expectPairs(offsetCount: number): void
  addPairs(offset: number, weight: number, symmetric: Flag): void
  addRuns(offset: number, weight: number, unlessAllSingle: Flag): number
  addZones(offsetCount: number, joinAlongX: Flag, byDepth: Flag): void
  addDependences(offsetCount: number, tolerance: number): void
  sumToneDifferences(offsetCount: number, countIsolated: Flag): void
  summariseCooccurrences(withMaximalCorrelation: Flag, symmetric: Flag, guard: number): number
  summariseSizes(): number
}

type Capacity = readonly [latticeVoxels: number, cells: number, denseCells: number]

function sameBox(a: Box, b: Box): boolean {
  return a.start.every((start, axis) => start === b.start[axis] && a.size[axis] === b.size[axis])
}

/** A box of grey levels, loaded in the texture kernel. It is valid until the next `selectPatch`. */
export class Patch {
  readonly kernel: Kernel
  readonly results: Float64Array
  readonly tones: Float64Array
  levels: LevelLattice = { size: [0, 0, 0], voxels: new Uint16Array(), count: 0, voxelCount: 0 }
  box: Box = { start: [0, 0, 0], size: [0, 0, 0] }
  greyLevels = 0
  voxelCount = 0
  private readonly buffer: ArrayBuffer
  private readonly offsets: Int32Array
  private depths?: Uint16Array
  private reach = 0
  private row = 0
  private slice = 0

  constructor(readonly capacity: Capacity) {
    const [smallest] = instantiate<Kernel>(base64)
    const [kernel, buffer] = instantiate<Kernel>(base64, smallest.reserve(...capacity) >>> 0)
    kernel.reserve(...capacity)
    kernel.prepareLogarithms()
    kernel.preparePackings()
    this.kernel = kernel
    this.buffer = buffer
    this.results = new Float64Array(buffer, unsigned(kernel.results), 40)
    this.offsets = new Int32Array(buffer, unsigned(kernel.offsets), 4096)
    this.tones = new Float64Array(buffer, unsigned(kernel.tones), 2 * (maxGreyLevels + 1))
  }

  select(levels: LevelLattice, box: Box, reach: number, depths?: Uint16Array): void {
    if (levels === this.levels && box === this.box && reach === this.reach && !depths) return
    const sameRegion = !!levels.listed && levels.listed.runs === this.levels.listed?.runs
    const keepsOutline = sameRegion && reach === this.reach && sameBox(box, this.box)
    if (levels !== this.levels) this.writeLevels(levels, sameRegion)
    if (depths && depths !== this.depths) this.write(this.kernel.depths, (this.depths = depths))
    const { start, size } = box
    const sourceRow = levels.size[0]
    const sourceSlice = sourceRow * levels.size[1]
    this.levels = levels
    this.box = box
    this.reach = reach
    this.row = size[0] + reach
    this.slice = this.row * (size[1] + reach)
    this.greyLevels = levels.count
    this.voxelCount = this.kernel.selectPatch(
      start[0] + start[1] * sourceRow + start[2] * sourceSlice,
      sourceRow,
      sourceSlice,
      size[0],
      size[1],
      size[2],
      reach,
      levels.count,
      depths !== undefined,
      keepsOutline,
    )
  }

  /** A step in voxels as a step along the lattice. */
  offsetOf(step: Vec3): number {
    return step[0] + step[1] * this.row + step[2] * this.slice
  }

  /** Hands the kernel a neighbourhood, and returns its size. */
  setNeighbours(steps: readonly Vec3[]): number {
    for (let n = 0; n < steps.length; n++) this.offsets[n] = this.offsetOf(steps[n])
    return steps.length
  }

  private writeLevels(levels: LevelLattice, sameRegion: boolean): void {
    const { kernel } = this
    const { listed, size } = levels
    if (!listed) return this.write(kernel.levels, levels.voxels)
    new Int32Array(this.buffer, unsigned(kernel.zones), listed.runs.length).set(listed.runs)
    this.write(kernel.scratch, listed.levels)
    kernel.spreadLevels(listed.runs.length / 4, ...size, !sameRegion)
  }

  private write(address: Address, voxels: Uint16Array): void {
    new Uint16Array(this.buffer, unsigned(address), voxels.length).set(voxels)
  }
}

let patch: Patch | undefined

/** What a measure asks of the kernel. */
export interface Demand {
  /** The longest step along any axis. */
  readonly reach: number
  /** The most directions that are merged into one matrix. */
  readonly merged: number
}

export function selectPatch(
  levels: LevelLattice,
  box: Box,
  { reach, merged }: Demand,
  depths?: Uint16Array,
): Patch {
  const { size, count, voxelCount } = levels
  if (count > maxGreyLevels) throw tooManyGreyLevels(count, maxGreyLevels)
  const lattice = (size[0] + reach) * (size[1] + reach) * (size[2] + 2 * reach + 2) + 64
  const longest = Math.max(size[0], size[1], size[2])
  if (lattice > maxLatticeVoxels || longest > 32_000) {
    throw new InputError(
      `The region spans ${size.join(' x ')} voxels, and texture is limited to a box of ${maxLatticeVoxels}. Resample to a coarser spacing.`,
    )
  }
  const cells = Math.max(
    voxelCount,
    Math.min(count * Math.max(count, longest), 2 * voxelCount * merged),
  )
  const dense = (count + 1) * (longest + 2)
  const held = patch?.capacity ?? [1 << 16, 1 << 16, 1 << 16]
  if (!patch || lattice > held[0] || cells > held[1] || dense > held[2]) {
    const enough = (needed: number, had: number): number =>
      needed > had ? withRoomToGrow(needed) : had
    patch = new Patch([enough(lattice, held[0]), enough(cells, held[1]), enough(dense, held[2])])
  }
  patch.select(levels, box, reach, depths)
  return patch
}
