import { type Box, boxGrid, growBox } from '../image/box'
import { type Vec3, vec3, type Volume, voxelCount } from '../image/volume'
import { InputError } from '../input-error'
import { coarseMessage, isCoarse } from './coarse'
import { emptyMask, type RegionInput, sceneOf } from './extract'
import type { Measurement } from './measurement'
import { type ImagePlan, planOf } from './plan'
import { boxRegion, forEachRun, type Region } from './region'
import { responsesOf } from './responses'
import { type Sample, sampleOf } from './sample'
import { prepareScene } from './scene'
import type { FeatureSettings } from './settings'
import { subjectOf } from './subject'
import { stackingAxis } from './texture/directions'
import { WindowSample } from './window-sample'

/** 256 MB of float32. A family with more values than this is computed in several passes. */
const maxHeldValues = 1 << 26

export interface FeatureMap {
  readonly name: string
  /** On the region's box with the window's margin; NaN where the feature is undefined. */
  readonly volume: Volume<Float32Array>
}

function mappedImages(settings: FeatureSettings): ImagePlan[] {
  const images = planOf(settings)
    .images.map((entry) => ({
      ...entry,
      marginMm: 0,
      measurements: entry.measurements.filter(({ family }) => family.mappable),
    }))
    .filter(({ measurements }) => measurements.length > 0)
  if (images.length > 0) return images
  throw new InputError(
    'None of the chosen families can be mapped. Choose statistics, histogram or a texture family other than gldzm.',
  )
}

export function mapNames(settings: FeatureSettings): string[] {
  return mappedImages(settings).flatMap(({ responses, measurements }) =>
    responses.flatMap((image) =>
      measurements.flatMap(({ names }) => names.map((name) => `${image}_${name}`)),
    ),
  )
}

/** Some of a measurement's features at each centre, one feature after another. */
function slide(
  measurement: Measurement,
  sample: WindowSample,
  centres: Region,
  first: number,
  count: number,
): Float32Array {
  const { runs, voxelCount: length } = centres
  const [dx, dy, dz] = vec3((axis) => centres.box.start[axis] - sample.region.box.start[axis])
  const held = new Float32Array(count * length)
  const values = new Float64Array(measurement.features.length)
  for (let n = 0, at = 0; n < runs.length; n += 4) {
    for (let x = runs[n]; x < runs[n] + runs[n + 3]; x++, at++) {
      sample.moveTo(x + dx, runs[n + 1] + dy, runs[n + 2] + dz)
      measurement.run(sample, values, 0)
      for (let k = 0; k < count; k++) held[k * length + at] = values[first + k]
    }
  }
  return held
}

function* measureEverywhere(
  measurement: Measurement,
  sample: Sample | null,
  centres: Region,
  radius: Vec3,
): Generator<Float32Array> {
  const length = centres.voxelCount
  const total = measurement.features.length
  const batch = Math.max(Math.floor(maxHeldValues / length), 1)
  for (let first = 0; first < total; first += batch) {
    const count = Math.min(batch, total - first)
    const held = sample
      ? slide(measurement, new WindowSample(sample, radius), centres, first, count)
      : new Float32Array(count * length).fill(NaN)
    for (let k = 0; k < count; k++) yield held.subarray(k * length, (k + 1) * length)
  }
}

function scatter(values: Float32Array, centres: Region, box: Box, outside: number): Float32Array {
  const voxels = new Float32Array(voxelCount(box))
  if (outside !== 0) voxels.fill(outside)
  forEachRun(centres, box, (inBox, at, length) =>
    voxels.set(values.subarray(at, at + length), inBox),
  )
  return voxels
}

/** Each feature in a window around every voxel of the region, one map at a time. Adds to `notes`. */
export function* featureMaps(
  { image, mask, brain }: RegionInput,
  settings: FeatureSettings,
  notes: string[] = [],
): Generator<FeatureMap> {
  const { convention, maps } = settings
  const images = mappedImages(settings)
  const given = sceneOf(image, [mask], brain)
  if (!given.regions[0]) throw emptyMask()
  const scene = prepareScene(given, settings, images, maps.radius)
  const [outline] = scene.regions
  const subject = outline && subjectOf(outline, scene.image, settings, notes)
  if (!subject)
    throw new InputError(
      'No voxel of the region is left to map. Check the resampling and re-segmentation.',
    )
  const { grid } = scene.image
  const centres = subject.region
  const flat = maps.plane && stackingAxis(grid, maps.plane)
  const radius = vec3((axis) => (axis === flat ? 0 : maps.radius))
  const box = growBox(
    centres.box,
    vec3(() => maps.radius),
    grid,
  )
  const counted = maps.masked ? centres : boxRegion(grid, box)
  for (const entry of images) {
    let response = 0
    for (const block of responsesOf(scene, entry, maps.masked ? 0 : maps.radius)) {
      const image = entry.responses[response++]
      const sample = sampleOf(counted, counted, block, convention)
      if (sample && isCoarse(sample, entry.widths)) notes.push(coarseMessage([image]))
      for (const measurement of entry.measurements) {
        const names = measurement.names.values()
        for (const values of measureEverywhere(measurement, sample, centres, radius)) {
          const volume = {
            grid: boxGrid(grid, box),
            voxels: scatter(values, centres, box, maps.outside ?? NaN),
          }
          yield { name: `${image}_${names.next().value}`, volume }
        }
      }
    }
  }
}
