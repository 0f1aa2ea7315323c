import { applyFilterOrList } from '../filters/apply'
import { rangeOf } from '../filters/descriptors/grey-levels'
import { Arena } from '../filters/linear/arena'
import { type Box, growBox } from '../image/box'
import { voxelCount } from '../image/volume'
import { requireBrain, spreadOf, zScores } from './normalise'
import type { ImagePlan } from './plan'
import { type Block, paint, type Region, valuesIn } from './region'
import { blockOf, boxAround, marginVoxels, type Scene } from './scene'

/** Cached, because most of a scene's filters need the same voxels. */
const latestMasks = new WeakMap<Scene, { regions: readonly (Region | null)[]; mask: Uint8Array }>()

/** The regions' voxels in the smallest box that holds them all. */
function maskOf(scene: Scene, regions: readonly (Region | null)[], box: Box): Uint8Array {
  const latest = latestMasks.get(scene)
  if (latest?.regions.every((region, n) => region === regions[n])) return latest.mask
  const mask = new Uint8Array(voxelCount(box))
  for (const region of regions) if (region) paint(region, box, mask)
  latestMasks.set(scene, { regions, mask })
  return mask
}

/**
 * Yields an entry's filter responses over all the regions. Each is valid only until the next.
 * `margin` is in voxels.
 */
export function* responsesOf(scene: Scene, entry: ImagePlan, margin = 0): Generator<Block> {
  const { image, regions, brain } = scene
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
  // A family that reads around the regions needs the whole box.
  const readsAround = entry.marginMm > 0 || margin > 0
  const wanted = readsAround ? undefined : maskOf(scene, read, box)
  const lastDigitsMatter = !entry.measurements.every(({ family, features }) =>
    family.isContinuous?.(features.map(({ id }) => id)),
  )
  const [arena, reuse] = Arena.lease([voxelCount(box)])
  try {
    for (const { voxels, runs } of applyFilterOrList(entry.filter, {
      image,
      box,
      wanted,
      reuse,
      lastDigitsMatter,
    }))
      yield standardise({ box, voxels, runs: wanted && runs })
  } finally {
    arena.release()
  }
}
