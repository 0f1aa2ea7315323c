import { sameGrid } from '../image/geometry'
import type { Mask, Volume } from '../image/volume'
import { InputError } from '../input-error'
import { coarseMessage, isCoarse } from './coarse'
import { type ImagePlan, type Plan, planOf } from './plan'
import { type Block, type Region, regionOf } from './region'
import { responsesOf } from './responses'
import { type Sample, SampleArrays, sampleOf } from './sample'
import { prepareScene, preparesByRegion, type Scene } from './scene'
import type { FeatureSettings } from './settings'
import { subjectOf } from './subject'

export interface FeatureVector {
  /** The feature names, which depend only on the settings. */
  readonly names: readonly string[]
  /** NaN where a feature is missing. */
  readonly values: Float64Array
  /** Why each missing feature is missing, by feature name. */
  readonly reasons: Readonly<Record<string, string>>
  readonly notes: readonly string[]
  /**
   * A warning if the bin width left only one or two grey levels, which makes texture meaningless.
   */
  readonly fewGreyLevels: string | null
}

export interface RegionInput {
  readonly image: Volume
  /** The mask and the brain are on the image's grid. */
  readonly mask: Mask
  readonly brain?: Mask | null
}

/** One region's results, filled in image by image. */
class Collector {
  readonly notes: string[] = []
  private readonly values: Float64Array
  private readonly reasons: Record<string, string> = {}
  private readonly coarse: string[] = []
  private coarseOriginal = false
  private levelled = 0
  private at = 0

  constructor(private readonly plan: Plan) {
    this.values = new Float64Array(plan.names.length).fill(NaN)
  }

  /** Measures the next image. If `sample` is a string, it is the reason why there is no sample. */
  measure(entry: ImagePlan, image: string, sample: Sample | string): void {
    for (const measurement of entry.measurements) {
      if (typeof sample !== 'string') measurement.run(sample, this.values, this.at)
      for (let n = 0; n < measurement.features.length; n++, this.at++) {
        if (!Number.isNaN(this.values[this.at])) continue
        this.reasons[this.plan.names[this.at]] =
          typeof sample === 'string' ? sample : measurement.reason(n)
      }
    }
    if (typeof sample === 'string' || entry.widths.length === 0) return
    this.levelled++
    if (isCoarse(sample, entry.widths)) {
      this.coarse.push(image)
      this.coarseOriginal ||= !entry.filter
    }
  }

  finish(): FeatureVector {
    const { plan, values, reasons, notes, coarse } = this
    const message = coarseMessage(coarse)
    const few = coarse.length > 0 && (this.coarseOriginal || coarse.length === this.levelled)
    if (coarse.length > 0) notes.push(message)
    return { names: plan.names, values, reasons, notes, fewGreyLevels: few ? message : null }
  }
}

function withRangesOf({ surroundings }: Sample, block: Block): Block {
  return { ...block, ranges: { ...surroundings.ranges, ...block.ranges } }
}

function extractScene(given: Scene, settings: FeatureSettings, plan: Plan): FeatureVector[] {
  const scene = given.regions.some(Boolean) ? prepareScene(given, settings, plan.images) : given
  const collectors = scene.regions.map(() => new Collector(plan))
  const subjects = scene.regions.map((outline, n): Sample | string => {
    if (!outline)
      return given.regions[n] ? 'resampling left no voxel of the region' : 'the region is empty'
    return (
      subjectOf(outline, scene.image, settings, collectors[n].notes) ??
      'no voxel of the region has a usable value'
    )
  })
  const arrays = subjects.map((subject) =>
    typeof subject === 'string' ? undefined : new SampleArrays(subject.region),
  )
  const anyLeft = subjects.some((subject) => typeof subject !== 'string')
  for (const entry of plan.images) {
    const unaltered = !entry.filter && !entry.zScore
    const plain = !anyLeft || (unaltered && !entry.spansBrain)
    const blocks = plain ? null : responsesOf(scene, entry)
    for (const name of entry.responses) {
      const next = blocks?.next()
      subjects.forEach((subject, n) => {
        const sample =
          typeof subject === 'string' || !next || next.done
            ? subject
            : sampleOf(
                subject.outline,
                subject.region,
                unaltered ? withRangesOf(subject, next.value) : next.value,
                settings.convention,
                arrays[n],
              )
        if (sample && typeof sample !== 'string' && typeof subject !== 'string') {
          const lost = subject.region.voxelCount - sample.region.voxelCount
          if (lost > 0)
            collectors[n].notes.push(
              `${name} has no value at ${lost} of the region's voxels, which are left out.`,
            )
        }
        collectors[n].measure(entry, name, sample ?? 'the filter gives no value in the region')
      })
    }
    blocks?.return(undefined)
  }
  return collectors.map((collector) => collector.finish())
}

/** An image's regions, ready to be prepared. */
export function sceneOf(image: Volume, masks: readonly Mask[], brain?: Mask | null): Scene {
  const region = (mask: Mask): Region | null => {
    if (mask.grid !== image.grid && !sameGrid(mask.grid, image.grid)) {
      throw new Error("A mask was not placed on the image's grid")
    }
    return regionOf({ grid: image.grid, voxels: mask.voxels })
  }
  return { image, regions: masks.map(region), brain: brain ? region(brain) : null }
}

/** A brain is far larger than a tumour, so it is not turned into a region unless it is read. */
function readsBrain({ normalise }: FeatureSettings, { images }: Plan): boolean {
  return (
    normalise?.over === 'brain' || images.some(({ zScore, spansBrain }) => zScore || spansBrain)
  )
}

export function emptyMask(): InputError {
  return new InputError('The mask is empty. Check that it is the right file and label.')
}

/**
 * Extracts features from several regions of one image. Each filter runs once for all regions. An
 * empty region gets missing values.
 */
export function extractRegions(
  { image, masks, brain }: Omit<RegionInput, 'mask'> & { readonly masks: readonly Mask[] },
  settings: FeatureSettings,
): FeatureVector[] {
  const plan = planOf(settings)
  const scene = sceneOf(image, masks, readsBrain(settings, plan) ? brain : null)
  return preparesByRegion(settings)
    ? scene.regions.flatMap((region) =>
        extractScene({ ...scene, regions: [region] }, settings, plan),
      )
    : extractScene(scene, settings, plan)
}

export function extractFeatures(
  { image, mask, brain }: RegionInput,
  settings: FeatureSettings,
): FeatureVector {
  const plan = planOf(settings)
  const scene = sceneOf(image, [mask], readsBrain(settings, plan) ? brain : null)
  if (!scene.regions[0]) throw emptyMask()
  return extractScene(scene, settings, plan)[0]
}
