import type { Box } from '../image/box'
import { type Vec3, voxelCount } from '../image/volume'
import type { Discretisation, GreyLevels } from './discretisation'
import { Distribution } from './intensity/distribution'
import { type Block, type Region, spreadIn } from './region'
import type { Sample } from './sample'
import { windowAt } from './window'

/**
 * The part of a sample around one voxel. It uses the whole sample's grey levels, so that windows
 * are comparable.
 */
export class WindowSample implements Sample {
  readonly outline: Region
  readonly region: Region
  readonly surroundings: Block
  window: Box
  /** Over the region's box, NaN outside the region. */
  private dense?: Float64Array
  private readonly gathered: Float64Array

  constructor(
    private readonly whole: Sample,
    private readonly radius: Vec3,
  ) {
    this.outline = whole.outline
    this.region = whole.region
    this.surroundings = whole.surroundings
    this.window = whole.window
    this.gathered = new Float64Array(radius.reduce((count, reach) => count * (2 * reach + 1), 1))
  }

  /** Centres the window on a voxel of the region's box. */
  moveTo(x: number, y: number, z: number): void {
    this.window = windowAt(x, y, z, this.radius, this.region.box.size)
  }

  distribution(): Distribution {
    const dense = (this.dense ??= this.spread())
    return new Distribution(this.gather(dense, -Infinity))
  }

  greyLevels(rule: Discretisation): GreyLevels {
    return this.whole.greyLevels(rule)
  }

  histogram(rule: Discretisation): Uint32Array {
    const { voxels, count } = this.greyLevels(rule)
    const histogram = new Uint32Array(count + 1)
    for (const level of this.gather(voxels, 0)) histogram[level]++
    return histogram
  }

  private spread(): Float64Array {
    const { region } = this
    const { values } = this.whole.distribution()
    return spreadIn(region, values, new Float64Array(voxelCount(region.box)).fill(NaN))
  }

  /** The window's entries that lie above a floor. */
  private gather(voxels: Float64Array | Uint16Array, floor: number): Float64Array {
    const { start, size } = this.window
    const [width, height] = this.region.box.size
    let count = 0
    for (let z = start[2]; z < start[2] + size[2]; z++) {
      for (let y = start[1]; y < start[1] + size[1]; y++) {
        const first = start[0] + width * (y + height * z)
        for (let at = first; at < first + size[0]; at++) {
          if (voxels[at] > floor) this.gathered[count++] = voxels[at]
        }
      }
    }
    return this.gathered.slice(0, count)
  }
}
