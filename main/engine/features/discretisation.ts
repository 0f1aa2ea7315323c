import * as z from 'zod'
import { type Vec3, voxelCount } from '../image/volume'
import { InputError } from '../input-error'
import type { Convention } from './convention'
import type { Distribution } from './intensity/distribution'
import { type Block, type Range, type Region, spreadIn } from './region'

/** The largest 16-bit value. Level 0 means outside the region. */
const maxGreyLevels = 65_535

export const discretisation = z.union(
  [
    z.strictObject({
      bins: z.int().min(2).max(maxGreyLevels).describe('A fixed number of grey levels.'),
      over: z
        .enum(['region', 'brain', 'resegmentation'])
        .optional()
        .describe(
          "What the levels span: by default the region's own values. The brain's values keep a region's brightness in its levels. Resegmentation takes the limits that it kept the unfiltered image within.",
        ),
    }),
    z.strictObject({
      width: z.number().positive().describe('A fixed width of each grey level, in image units.'),
      from: z
        .number()
        .optional()
        .describe(
          "The first level's lower edge. By default the lower end of the re-segmentation range, or else the region's least value.",
        ),
    }),
  ],
  {
    error:
      'give either { bins: a whole number from 2, over? } or { width: a positive number, from? }',
  },
)

/** The `discretise` parameter of a family that reads grey levels. */
export const familyDiscretisation = discretisation
  .describe('Separate grey levels for this family.')
  .optional()

export type Discretisation = z.output<typeof discretisation>

export const spansBrain = (rule: Discretisation | undefined): boolean =>
  rule !== undefined && 'bins' in rule && rule.over === 'brain'

/** A box of grey levels from 1 to `count`, with 0 outside the region. */
export interface LevelLattice {
  readonly size: Vec3
  readonly voxels: Uint16Array
  readonly count: number
  /** How many voxels are not 0. */
  readonly voxelCount: number
  /** The same levels as a list that follows a region's runs, which is quicker to load than the box. */
  readonly listed?: { readonly runs: Int32Array; readonly levels: Uint16Array }
}

export interface GreyLevels extends LevelLattice {
  /** The number of voxels at each level; entry 0 is unused. */
  readonly histogram: Uint32Array
  /** How many levels have any voxel. */
  readonly used: number
}

/**
 * Level k + 1 starts at `edge(k)`. Each convention has different rounding for a value exactly on an
 * edge.
 */
interface Bins {
  readonly count: number
  readonly edge: (k: number) => number
}

function ibsiBins(rule: Discretisation, { min, max }: Range): Bins {
  if ('bins' in rule) {
    return { count: rule.bins, edge: (k) => min + (max > min ? (k * (max - min)) / rule.bins : k) }
  }
  const low = rule.from ?? min
  return { count: binsToCover(max - low, rule.width), edge: (k) => low + k * rule.width }
}

/**
 * Matches NumPy's `histogram` and `arange`, which compute in the image's precision. `round` rounds
 * to that precision.
 */
function pyradiomicsBins(
  rule: Discretisation,
  { min, max }: Range,
  round: (value: number) => number,
): Bins {
  if ('bins' in rule) {
    const [low, high] = max > min ? [min, max] : [min - 0.5, max + 0.5]
    const step = round(round(high - low) / rule.bins)
    return { count: rule.bins, edge: (k) => round(low + round(k * step)) }
  }
  const width = round(rule.width)
  const remainder = min % width
  const low = rule.from ?? round(min - round(remainder < 0 ? remainder + width : remainder))
  const step = round(low + width) - low
  return { count: binsToCover(max - low, step), edge: (k) => low + k * step }
}

/** The number of bins for a span, plus one in case rounding puts the maximum past the last edge. */
function binsToCover(span: number, width: number): number {
  const count = Math.max(Math.floor(span / width), 0) + 2
  if (!(count <= maxGreyLevels)) throw tooManyGreyLevels(count - 1, maxGreyLevels)
  return count
}

export function tooManyGreyLevels(count: number, most: number): InputError {
  return new InputError(
    `Discretisation gives ${count} grey levels, and the limit is ${most}. Use a wider bin or a smaller, fixed number of bins.`,
  )
}

/**
 * The range that the bins cover. If a re-segmentation limit is open, the region's limit is used.
 */
function rangeSpanned(rule: Discretisation, own: Range, { ranges }: Block): Range {
  const asked = 'bins' in rule && rule.over && rule.over !== 'region' && ranges?.[rule.over]
  if (!asked) return own
  return {
    min: Number.isFinite(asked.min) ? asked.min : own.min,
    max: Number.isFinite(asked.max) ? asked.max : own.max,
  }
}

/**
 * Turns a region's values into grey levels, which are written to `list`. A value beyond the outer edges
 * joins the nearest level.
 */
export function discretise(
  region: Region,
  distribution: Distribution,
  rule: Discretisation,
  convention: Convention,
  image: Block,
  list: Uint16Array,
): GreyLevels {
  const range = rangeSpanned(rule, distribution, image)
  const { count, edge } =
    convention === 'ibsi'
      ? ibsiBins(rule, range)
      : pyradiomicsBins(rule, range, image.voxels instanceof Float32Array ? Math.fround : Number)
  const { levels: listed, tallies } = distribution.levels(count, edge)
  list.set(listed)
  const highest = tallies.findLastIndex((tally) => tally > 0)
  const levels = 'bins' in rule && convention === 'ibsi' ? count : highest
  let voxels: Uint16Array | undefined
  return {
    size: region.box.size,
    listed: { runs: region.runs, levels: list },
    get voxels() {
      return (voxels ??= spreadIn(region, list, new Uint16Array(voxelCount(region.box))))
    },
    count: levels,
    voxelCount: region.voxelCount,
    histogram: tallies.subarray(0, levels + 1),
    used: tallies.reduce((used, tally) => used + Math.sign(tally), 0),
  }
}
