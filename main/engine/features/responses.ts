import { applyFilter } from '../filters/apply'
import { rangeOf } from '../filters/descriptors/grey-levels'
import { growBox } from '../image/box'
import { voxelCount } from '../image/volume'
import { requireBrain, spreadOf, zScores } from './normalise'
import type { ImagePlan } from './plan'
import { type Block, paint, type Region, valuesIn } from './region'
import { blockOf, boxAround, marginVoxels, type Scene } from './scene'

/** An entry's images over all the regions, each lasting until the next. `margin` is in voxels around them. */
export function* responsesOf(
  { image, regions, brain }: Scene,
  entry: ImagePlan,
  margin = 0,
): Generator<Block> {
  const scored = entry.zScore || entry.spansBrain ? requireBrain(brain) : null
  const zScored = (block: Block, within: Region): Block => {
    const spread = spreadOf(valuesIn(within, block))
    return { ...block, voxels: zScores(block.voxels, { ...spread, sd: spread.sd || NaN }) }
  }
  const standardise = (response: Block): Block => {
    const block = scored && entry.zScore ? zScored(response, scored) : response
    if (!scored || !entry.spansBrain) return block
    const [min, max] = rangeOf(valuesIn(scored, block))
    return { ...block, ranges: { brain: { min, max } } }
  }
  if (!entry.filter) {
    yield standardise(blockOf(image))
    return
  }
  const read = [...regions, scored]
  const box = growBox(boxAround(read), marginVoxels(entry.marginMm, image.grid, margin), image.grid)
  const wanted = entry.marginMm > 0 || margin > 0 ? undefined : new Uint8Array(voxelCount(box))
  for (const region of read) if (region && wanted) paint(region, box, wanted)
  const reuse = new Float64Array(voxelCount(box))
  for (const { voxels } of applyFilter(entry.filter, { image, box, wanted, reuse })) {
    yield standardise({ box, voxels })
  }
}
